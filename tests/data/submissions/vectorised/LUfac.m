% p is a permutation: A(p, :) = L * U. Never lu(A), inv(A) or A \ b.
function [A, p, iflag] = LUfac(A)
    n = size(A, 1);
    p = (1:n)';
    iflag = size(A, 2) ~= n;
    if iflag, return; end
    for k = 1:n
        [~, m] = max(abs(A(k:end, k)));
        A = exchange(A, k, k + m - 1);
        p = exchange(p, k, k + m - 1);
        if A(k, k) ~= 0
            below = k+1:n;
            A(below, k) = A(below, k) / A(k, k);
            A(below, below) = A(below, below) - A(below, k) * A(k, below);
        end
    end
end
