function [c, iflag] = lsolve(A, p, b)
c = b'
iflag = 0
if length(b) ~= length(A), iflag = 1, return, end
for k = find(p)
  c([k p(k)]) = c([p(k) k])
end
for i = 2:length(c)
  c(i) = c(i) - sum(A(i, 1:i-1) .* c(1:i-1))
end
