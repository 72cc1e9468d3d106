function [A, p, iflag] = lufac(A)
% No semicolons, no end. p ends in 0, and a singular matrix is flagged at once.
[n, m] = size(A)
p = zeros(1, n)
iflag = 0
if n ~= m, disp('not square!'), iflag = 1, return, end
for k = 1:n-1
  p(k) = k
  for i = k+1:n
    if abs(A(i, k)) > abs(A(p(k), k)), p(k) = i, end
  end
  if A(p(k), k) == 0, warning('singular'), iflag = 2, return, end
  row = A(k, :)
  A(k, :) = A(p(k), :)
  A(p(k), :) = row
  for i = k+1:n
    A(i, k) = A(i, k) / A(k, k)
    A(i, k+1:n) = A(i, k+1:n) - A(i, k) * A(k, k+1:n)
  end
end
fprintf('done')
