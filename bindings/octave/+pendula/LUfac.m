function [LU, p, iflag] = LUfac(A)
% PENDULA.LUFAC  Factor PA = LU by Gaussian elimination with partial pivoting.
%
%   [LU, p, iflag] = pendula.LUfac(A)
%
%   A      An n x n matrix, real or complex. The work and the results are in double.
%   LU     U on and above the diagonal, and the multipliers of L below it.
%   p      The swap record: step k swapped the whole rows k and p(k).
%   iflag   0  done, even if A is singular
%           1  A is not square
%          -1  A holds NaN or infinity, or the elimination overflowed
%
%   See also pendula.Lsolve, pendula.Usolve.
  narginchk(1, 1);
  result = pendula.internal.lu_routine('LUfac', A, [], []);
  LU = result.x;
  p = result.p;
  iflag = result.iflag;
end
