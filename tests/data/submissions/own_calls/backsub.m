function x = backsub(U, b)
n = length(b);
if n ~= size(U, 1) || any(diag(U) == 0), error('no solution'); end
x = zeros(n, 1);
for i = n:-1:1
    x(i) = (b(i) - U(i, :) * x) / U(i, i);
end
