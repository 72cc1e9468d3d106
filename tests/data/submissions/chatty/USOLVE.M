function [x, iflag] = USOLVE(A, c)
n = length(A)
x = zeros(1, n)
iflag = 0
if length(c) ~= n, iflag = 1, return, end
for i = n:-1:1
  if A(i, i) == 0, iflag = 1, return, end
  x(i) = (c(i) - sum(A(i, :) .* x)) / A(i, i)
end
