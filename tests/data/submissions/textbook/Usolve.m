function [x, iflag] = Usolve(A, c)
n = size(A, 1);
x = c;
iflag = 0;
if size(A, 2) ~= n || length(c) ~= n
    iflag = 1; return
end
for i = n:-1:1
    if A(i, i) == 0
        iflag = i + 1; return
    end
    for j = i+1:n
        x(i) = x(i) - A(i, j) * x(j);
    end
    x(i) = x(i) / A(i, i);
end
end
