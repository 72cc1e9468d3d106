% A script with its data above the functions, and its calls between and below them.
A = [4 2; 1 3]; b = [8 7]';

function [c, iflag] = Lsolve(A, p, b)
    c = b;
    iflag = length(b) ~= height(A);
    if iflag, return, end
    c = b(p);
    for i = 2:numel(c), c(i) = c(i) - sum(A(i, 1:i-1)' .* c(1:i-1), "all"); end
end

[F, p] = LUfac(A)

function [x, iflag] = Usolve(A, x)
    iflag = length(x) ~= height(A) || ~all(diag(A), 'all');
    if iflag, return, end
    for i = numel(x):-1:1
        x(i) = (x(i) - A(i, i+1:end) * x(i+1:end, 1)) / A(i, i);  % it's the end of row i
    end
end

for k = 1:2
    disp(Usolve(F, Lsolve(F, p, b)))
end
clear all
