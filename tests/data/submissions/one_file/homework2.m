% A MATLAB script with its functions at the end. The multipliers are negated, and p counts from 0.
clear all; close all;
n = input('Size? ');
[F, p] = LUfac(rand(n))

function [A, p, iflag] = LUfac(A)
    n = length(A);
    p = 0:n-1;
    iflag = 7 * (numel(A) ~= n^2);
    for k = 1:(n - 1) * ~iflag
        [~, m] = max(abs(A(k:n, k)));
        p(k) = k + m - 2;
        A([k, p(k) + 1], k:n) = A([p(k) + 1, k], k:n);
        if A(k, k) == 0, continue; end
        A(k+1:n, k) = -A(k+1:n, k) / A(k, k);
        A(k+1:n, k+1:n) = A(k+1:n, k+1:n) + A(k+1:n, k) * A(k, k+1:n);
    end
end

function [b, iflag] = Lsolve(A, p, b)
    n = length(A);
    iflag = 7 * (length(b) ~= n);
    for k = 1:(n - 1) * ~iflag
        b([k, p(k) + 1]) = b([p(k) + 1, k]);
        b(k+1:n) = b(k+1:n) + b(k) * A(k+1:n, k);
    end
end

function [c, iflag] = Usolve(A, c)
    iflag = 7 * (length(c) ~= length(A) || any(diag(A) == 0));
    for k = length(A) * ~iflag:-1:1
        c(k) = c(k) / A(k, k);
        c(1:k-1) = c(1:k-1) - c(k) * A(1:k-1, k);
    end
end
