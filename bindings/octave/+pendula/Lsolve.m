function [c, iflag] = Lsolve(LU, p, b)
% PENDULA.LSOLVE  Solve L c = P b by forward substitution.
%
%   [c, iflag] = pendula.Lsolve(LU, p, b)
%
%   LU, p  From pendula.LUfac.
%   b      A vector of n entries, or a matrix with a right-hand side in each column.
%   c      The solution, in the shape of b.
%   iflag   0  done
%           1  LU is not square, p or b has another size, or p is no swap record
%          -1  b or c holds NaN or infinity
%
%   See also pendula.LUfac, pendula.Usolve.
  narginchk(3, 3);
  result = pendula.internal.lu_routine('Lsolve', LU, p, b);
  c = result.x;
  iflag = result.iflag;
end
