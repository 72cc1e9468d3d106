function [b, iflag] = Lsolve(A, piv, b)
  n = rows(A);
  iflag = -(!isequal(size(piv), [n - 1, 1]) || rows(b) != n);
  if (iflag) return; endif
  for k = 1:n-1
    b([k, piv(k)]) = b([piv(k), k]);
    b(k+1:n) -= b(k) * A(k+1:n, k);
  endfor
endfunction
