function [A, p, iflag] = LUfac(A)
% Whole rows are swapped, and p is a row that records the swaps.
[n, m] = size(A);
p = 1:n;
iflag = 0;
if n ~= m
    iflag = 1; return
end
for k = 1:n-1
    [biggest, r] = max(abs(A(k:n, k)));
    r = r + k - 1;
    p(k) = r;
    if biggest == 0, continue, end
    A([k r], :) = A([r k], :);
    for i = k+1:n
        A(i, k) = A(i, k) / A(k, k);
        for j = k+1:n
            A(i, j) = A(i, j) - A(i, k) * A(k, j);
        end
    end
end
end
