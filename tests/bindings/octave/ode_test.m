%!function file = data(name)
%!  file = fullfile(getenv('PENDULA_DATA'), name);
%!endfunction

%!function file = example_file(name)
%!  file = data(fullfile('..', '..', 'homework', 'tools', 'run', 'examples', name));
%!endfunction

%!function dy = fails_late(t, y)
%!  if t > 0.5, error('my:own', 'at 100%% load'); end
%!  dy = -y;
%!endfunction

%!function y = final(varargin)
%!  sol = pendula.ode(varargin{:});
%!  y = sol.y(:, end);
%!endfunction

%!shared spring, tight
%! spring = @(t, y) [y(2); -y(1)];
%! tight = odeset('RelTol', 1e-10, 'AbsTol', 1e-10);

%!test
%! for method = {'auto', 'dopri5', 'dopri8', 'radau'}
%!   [t, y] = pendula.ode(spring, [0, -3], [1, 0], setfield(tight, 'Method', method{1}));
%!   assert(t([1, end]), [0; -3]);
%!   assert(y, [cos(t), -sin(t)], 1e-8);
%! end
%!test
%! [t, y] = pendula.ode(@(t, y, a, b) a * y + b, 0:0.5:2, 0, tight, -1, 2);
%! assert(t, (0:0.5:2)');
%! assert(y, 2 - 2 * exp(-t), 1e-8);
%!assert(final('plus', [0, 1], 0), e - 2, 1e-3)
%!test
%! options = odeset('InitialStep', 1e-3, 'MaxStep', 0.05, 'Refine', 3, 'Stats', 'off');
%! sol = pendula.ode(spring, [0, 1], [1; 0], options);
%! assert(sol.x(2) == 1e-3 && max(diff(sol.x)) < 0.05 + 1e-15);
%! assert(size(sol.y), [2, sol.stats.nsteps + 1]);
%! assert(numel(nthargout(1, 2, @pendula.ode, spring, [0, 1], [1; 0], options)), 3 * sol.stats.nsteps + 1);

%!test  # stiff, with each form of the Jacobian
%! J = [-1, 0; 1e6, -1e6];
%! for jacobian = {[], J, sparse(J), @(t, y) J}
%!   sol = pendula.ode(@(t, y) J * y, [0, 1], [1; 1], odeset(tight, 'Jacobian', jacobian{1}));
%!   assert(sol.y(:, end), exp(-1) * [1; 1e6 / (1e6 - 1)], 1e-8);
%!   assert(sol.stats.nsteps < 100);
%! end
%!test  # index 3
%! truth = csvread(data('reference/pendulum_cartesian.csv'), 1, 0)(1:5, :);
%! f = @(t, u) [u(3); u(4); -u(5) * u(1); -u(5) * u(2) - 9.80665; u(1)^2 + u(2)^2 - 1];
%! options = odeset(tight, 'Mass', diag([1 1 1 1 0]));
%! fail('pendula.ode(f, [0, 1], [1 0 0 0 0], options)', 'options.Index');
%! options.Index = [1 1 2 2 3];
%! [~, u] = pendula.ode(f, truth(:, 1), [1 0 0 0 0], options);
%! assert(u(:, 1:2), truth(:, 2:3), 1e-8);
%!assert(final(@(t, y) y - t, [0, 1], 0, odeset('Mass', 0)), 1, 1e-9)
%!assert(final(@(t, y) 1, [0, 4], 1, odeset(tight, 'Mass', @(t, y) y)), 3, 1e-8)
%!assert(final(@(t, y) 1, [1, e], 0, odeset(tight, 'Mass', @(t) t, 'MStateDependence', 'none')), 1, 1e-8)

%!test
%! options = odeset(tight, 'Events', @(t, y) deal([y(1); y(2)], [0; 1], [0; -1]));
%! [t, y, te, ye, ie] = pendula.ode(spring, 0:10, [1; 0], options);
%! assert([te, ie, ye], [pi / 2, 1, 0, -1; 3 * pi / 2, 1, 0, 1; 2 * pi, 2, 1, 0], 1e-8);
%! assert([t(end - 1:end), y(end - 1:end, 1)], [6, cos(6); 2 * pi, 1], 1e-8);

%!test  # Values that rest at zero.
%! rests = @(t, y) deal([y(1) < 0.5; y(1) > 0.5; max(0.5 - y(1), 0)], [0; 0; 0], [0; -1; 1]);
%! [~, ~, te, ~, ie] = pendula.ode(spring, [0, 6], [1; 0], odeset(tight, 'Events', rests));
%! assert(sortrows([ie, te]), [1, pi / 3; 1, 5 * pi / 3; 2, pi / 3; 3, pi / 3], 1e-8);
%!error <rested at 0> pendula.ode(spring, [0, 6], [1; 0], odeset(tight, 'Events', @(t, y) deal(-(y(1) < 0.5), 1, 0)))

%!test
%! truth = csvread(data('reference/lorenz.csv'), 1, 0)(1:2, :);
%! [~, y] = pendula.ode(example_file('lorenz.ode'), [0; truth(:, 1)]);
%! assert(y(2:3, :), truth(:, 2:4), 1e-6);
%!test
%! sol = pendula.ode(example_file('ball.ode'), [], [4, 0], struct('Parameters', struct('g', 2)));
%! assert(sol.names, {'h', 'h'''});
%! assert([sol.xe, sol.x(end)], [2, 3], 1e-9);

%!error id=my:own pendula.ode(@fails_late, [0, 1], 1)
%!error <^at 100% load$> pendula.ode(spring, [0, 1], [1 0], odeset('Events', @(t, y) deal(fails_late(t, 1), 0, 0)))
%!error id=my:own pendula.ode(@(t, y) -y, [0.6, 1], 1, struct('Method', 'radau', 'Jacobian', @fails_late))
%!error <blow up> pendula.ode(@(t, y) y^2, [0, 2], 1)
%!error <one number for each> pendula.ode(@(t, y) 1, [0, 1], [1, 2])
%!error <real numbers> pendula.ode(@(t, y) sqrt(-y), [0, 1], 1)
%!error <real numbers> pendula.ode(spring, [0, 1], [1i, 0])
%!error <tspan> pendula.ode(spring, [0, 2, 1], [1, 0])
%!error <NormControl cannot> pendula.ode(spring, [0, 1], [1, 0], odeset('NormControl', 'on'))
%!error <AbsTol> pendula.ode(spring, [0, 1], [1, 0], odeset('AbsTol', [1, 1, 1]))
%!error <2 x 2> pendula.ode(spring, [0, 1], [1, 0], odeset('Mass', 1))
%!error <singular> pendula.ode(spring, [0, 1], [1, 0], odeset('Mass', @(t, y) [1, 2; 2, 4]))
%!error <isterminal> pendula.ode(spring, [0, 1], [1, 0], odeset('Events', @(t, y) deal(1, t > 0.5, 0)))
%!error <Mass cannot> pendula.ode(example_file('ball.ode'), [], [], odeset('Mass', eye(2)))
%!error <2 values> pendula.ode(example_file('ball.ode'), [], 1)
%!error <t = 0> pendula.ode(example_file('ball.ode'), [1, 2])
%!error <no model file> pendula.ode('missing.ode')
%!error id=pendula:model pendula.ode(example_file('ball.ode'), [], [], struct('Parameters', struct('gg', 1)))

%!test  # An error in f leaks nothing. Each of these runs holds over 20 MB when it fails.
%! resident = @() memory().ram_used_octave;
%! for k = 0:20
%!   fail('pendula.ode(@fails_late, [0, 1], ones(1e5, 1), struct(''InitialStep'', 1, ''MaxStep'', 1))', 'load');
%!   if k == 2, before = resident(); end
%! end
%! assert(resident() - before < 1e8);

%!test  # Data lie beside the model, and a run starts where the model does.
%! sol = pendula.ode(example_file('room.ode'));
%! assert(sol.y(end), 11.6468580337, 1e-9);
%! [t, y] = pendula.ode(example_file('bessel.ode'), [1, 0.75, 0.5]);
%! assert(y(:, 1), besselj(0, t), 1e-12);
%!error <t = 1> pendula.ode(example_file('bessel.ode'), [0, 2])
%!error id=pendula:outside_table pendula.ode(example_file('room.ode'), [0, 25])
