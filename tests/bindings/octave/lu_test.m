%!function x = solve(A, b)
%!  [LU, p, factored] = pendula.LUfac(A);
%!  [c, forward] = pendula.Lsolve(LU, p, b);
%!  [x, back] = pendula.Usolve(LU, c);
%!  assert([factored, forward, back], [0, 0, 0]);
%!endfunction

%!shared A, LU, p
%! A = [1 2 3; 4 5 6; 7 8 10];
%! [LU, p] = pendula.LUfac(A);

%!assert(p, [3; 3; 3])
%!test
%! randn('seed', 1);
%! B = randn(60);
%! [L, U, ~] = lu(B);
%! assert(pendula.LUfac(B), L + U - eye(60), 1e-11);

%!test
%! for B = {A, int8(A), single(A), sparse(A), A + 1i * eye(3), eye(3), A > 6 | eye(3)}
%!   assert(solve(B{1}, double(B{1}) * [1; -2; 3]), [1; -2; 3], 1e-13);
%! end
%!assert(solve(A, A * [1 1i; 2 0; 3 1]), [1 1i; 2 0; 3 1], 1e-13)
%!assert(solve(A, [6 15 25]), [1 1 1], 1e-13)
%!assert(solve(2, 6), 3)
%!assert(solve([], zeros(0, 1)), zeros(0, 1))

%!assert(nthargout(3, @pendula.LUfac, ones(2, 3)), 1)
%!assert(nthargout(3, @pendula.LUfac, [1 NaN; 0 1]), -1)
%!test
%! for wrong = {[1 2], [0 1 2], [2 1 3], [1.5 2 3], [NaN 2 3], [4 4 4]}
%!   assert(nthargout(2, @pendula.Lsolve, LU, wrong{1}, [1; 2; 3]), 1);
%! end
%!assert(nthargout(2, @pendula.Lsolve, LU, p, [1; 2]), 1)
%!assert(nthargout(2, @pendula.Usolve, LU, [1; 2]), 1)
%!assert(nthargout(2, @pendula.Usolve, [0 1; 0 1], [1; 1]), 2)
%!error <matrices of numbers> pendula.LUfac('abc')
%!error <matrices of numbers> pendula.LUfac(ones(2, 2, 2))

%!test  # A student's own files are not shadowed, and each function has help.
%! for name = {'LUfac', 'Lsolve', 'Usolve', 'ode'}
%!   assert(exist(name{1}), 0);
%!   assert(~isempty(strfind(evalc(['help pendula.' name{1}]), ['= pendula.' name{1} '('])));
%! end
