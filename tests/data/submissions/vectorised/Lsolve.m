function [c, iflag] = Lsolve(A, p, b)
    c = [];
    iflag = numel(b) ~= size(A, 1);
    if iflag, return; end
    c = b(p);
    for i = 2:numel(b)
        c(i) = c(i) - A(i, 1:i-1) * c(1:i-1);
    end
end
