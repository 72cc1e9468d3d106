function [x, iflag] = Usolve(A, c)
    n = size(A, 1);
    x = zeros(n, 1);
    iflag = numel(c) ~= n || any(diag(A) == 0);
    if iflag, return; end
    for i = n:-1:1
        x(i) = (c(i) - A(i, :) * x) / A(i, i);
    end
end
