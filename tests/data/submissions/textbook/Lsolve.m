function [b, iflag] = Lsolve(A, p, b)
n = size(A, 1);
iflag = 0;
if size(A, 2) ~= n || length(p) ~= n || length(b) ~= n
    iflag = 1; return
end
for k = 1:n
    b([k p(k)]) = b([p(k) k]);
end
for i = 2:n
    for j = 1:i-1
        b(i) = b(i) - A(i, j) * b(j);
    end
end
end
