function [A, piv, iflag] = LUfac(A)
  # Only the columns from k on are swapped. piv is a column of n - 1 entries.
  n = rows(A);
  piv = zeros(n - 1, 1);
  iflag = -(n != columns(A));
  if (iflag) return; endif
  for k = 1:n-1
    if (!any(A(k:n, k))) continue; endif
    piv(k) = k - 1 + find(abs(A(k:n, k)) == max(abs(A(k:n, k))), 1, "last");
    A([k, piv(k)], k:n) = A([piv(k), k], k:n);
    A(k+1:n, k) *= 1 / A(k, k);
    A(k+1:n, k+1:n) -= A(k+1:n, k) * A(k, k+1:n);
  endfor
endfunction
