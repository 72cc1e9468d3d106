function [x, iflag] = Usolve(LU, c)
% PENDULA.USOLVE  Solve U x = c by back substitution.
%
%   [x, iflag] = pendula.Usolve(LU, c)
%
%   LU     From pendula.LUfac.
%   c      From pendula.Lsolve.
%   x      The solution, in the shape of c, if iflag is 0.
%   iflag   0  done
%           1  LU is not square, or c has another size
%          -1  c, x or U's diagonal holds NaN or infinity
%       j + 1  U(j, j) is exactly zero; of several, the last
%
%   See also pendula.LUfac, pendula.Lsolve.
  narginchk(2, 2);
  result = pendula.internal.lu_routine('Usolve', LU, [], c);
  x = result.x;
  iflag = result.iflag;
end
