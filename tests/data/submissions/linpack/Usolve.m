function [c, iflag] = Usolve(A, c)
  iflag = -(rows(A) != rows(c) || !all(diag(A)));
  if (iflag) return; endif
  for k = rows(A):-1:1
    c(k) /= A(k, k);
    c(1:k-1) -= c(k) * A(1:k-1, k);
  endfor
endfunction
