%!function varargout = with_model(text, varargin)
%!  file = [tempname() '.ode'];
%!  id = fopen(file, 'w');
%!  fputs(id, text);
%!  fclose(id);
%!  remove = onCleanup(@() delete(file));
%!  [varargout{1:nargout}] = pendula.ode(file, varargin{:});
%!endfunction

%!shared methods, tight, decay
%! methods = {'auto', 'dopri5', 'dopri8', 'radau'};
%! tight = odeset('RelTol', 1e-8, 'AbsTol', 1e-8);
%! decay = 'x'' = -x; x(0) = 1; t_end = 2';

%!test  # A rod whose dense factors would take 80 GB.
%! n = 1e5;
%! A = 1e6 * spdiags(ones(n, 1) * [1, -2, 1], -1:1, n, n);
%! slowest = sin(pi * (1:n)' / (n + 1));
%! life = 1 / (4e6 * sin(pi / 2 / (n + 1))^2);
%! for given = {'Jacobian', 'Jacobian', 'JPattern'; A, @(t, y) A, A ~= 0}
%!   sol = pendula.ode(@(t, y) A * y, [0, life], slowest, odeset(given{:}));
%!   assert(max(abs(sol.y(:, end) - slowest / e)) < 1e-3 && sol.stats.nfevals < 3000);
%! end
%!test  # The band holds Mass too: linear elements on a rod.
%! n = 99;
%! M = spdiags(ones(n, 1) * [1, 4, 1] / 6, -1:1, n, n);
%! slowest = sin(pi * (1:n)' / (n + 1));
%! sol = pendula.ode(@(t, y) -y, [0, 1], slowest, odeset(tight, 'Mass', M, 'JPattern', speye(n)));
%! assert(sol.y(:, end), slowest * exp(-3 / (2 + cos(pi / (n + 1)))), 1e-7);
%!test  # Entry (k, 1) appears at t = (k - 1) / 10. No row and no event is lost or repeated.
%! k = (0:399)' / 10;
%! tie = @(t) 1e3 * max(t - k, 0).^2;
%! J = @(t, y) sparse([1:400, 1:400], [1:400, ones(1, 400)], [-1 - tie(t); tie(t)]);
%! options = odeset(tight, 'Jacobian', J, 'Events', @(t, y) deal(cos(pi * t), 0, 0));
%! options.Method = 'radau';
%! for tspan = {[0, 3], 0:0.25:3}
%!   [t, y, te] = pendula.ode(@(t, y) J(t, y) * y, tspan{1}, 1 + k, options);
%!   assert(all(diff(t) > 0) && t(end) == 3);
%!   assert(y, exp(-t) .* (1 + k' .* exp(-1e3 * max(t - k', 0).^3 / 3)), 1e-5);
%!   assert(te, [0.5; 1.5; 2.5], 1e-9);
%! end
%! assert(t, (0:0.25:3)');
%!error <JPattern must be 2 x 2> pendula.ode(@(t, y) -y, [0, 1], [1, 1], odeset('JPattern', 1))
%!error <JPattern or> pendula.ode(@(t, y) -y, [0, 1], 1, odeset('JPattern', 1, 'Mass', @(t, y) 2))

%!test  # NonNegative
%! for method = methods
%!   options = setfield(odeset(tight, 'NonNegative', 1), 'Method', method{1});
%!   % It rests from 7 pi / 6 until the slope turns at 3 pi / 2. The second variable is free.
%!   [t, y, te] = pendula.ode(@(t, y) [cos(t); cos(t)], [0, 9], [0.5, 0.5], options);
%!   assert(y(:, 1), (t < 7 * pi / 6) .* (0.5 + sin(t)) + (t > 3 * pi / 2) .* (1 + sin(t)), 1e-6);
%!   assert(y(:, 2), 0.5 + sin(t), 1e-6);
%!   assert(all(y(:, 1) >= 0) && isempty(te));
%!   % A tank drains, and f is not real below zero.
%!   [t, y] = pendula.ode(@(t, y) -sqrt(y), 0:0.5:4, 1, options);
%!   assert(y, max(1 - t / 2, 0).^2, 1e-6);
%!   % It starts at rest, and the run goes backwards.
%!   [t, y] = pendula.ode(@(t, y) t + 1, [0, -3], 0, options);
%!   assert(y, min(t + 1, 0).^2 / 2, 1e-6);
%! end
%!test  # The knee problem, whose free solution may follow 1 - t below zero.
%! for jacobian = {[], @(t, y) 1e6 * (1 - t - 2 * y)}
%!   [t, y] = pendula.ode(@(t, y) 1e6 * (1 - t - y) * y, [0, 2], 1, odeset('NonNegative', 1, 'Jacobian', jacobian{1}));
%!   assert(y, max(1 - t, 0), 5e-3);
%!   assert(numel(t) < 2000);
%! end
%!test  # Each of many variables stops at its own time, and the user's events keep their numbers.
%! options = odeset(tight, 'NonNegative', 1:50, 'Events', @(t, y) deal(y(50) - 10, 1, 0));
%! [t, y, te, ~, ie] = pendula.ode(@(t, y) -ones(50, 1), [0, Inf], 1:50, options);
%! assert(y, max((1:50) - t, 0), 1e-7);
%! assert([te, ie], [40, 1], 1e-7);
%!error <from 1 to 1> pendula.ode(@(t, y) -y, [0, 1], 1, odeset('NonNegative', 2))
%!error <y0 is negative> pendula.ode(@(t, y) -y, [0, 1], -1, odeset('NonNegative', 1))
%!error <constant Mass> pendula.ode(@(t, y) -y, [0, 1], 1, odeset('NonNegative', 1, 'Mass', 2))
%!error <NonNegative cannot> with_model(decay, [], [], odeset('NonNegative', 1))
%!error <nothing ends the run> pendula.ode(@(t, y) -y, [0, Inf], 1, odeset('NonNegative', 1))

%!test  # Stats
%! options = odeset('Stats', 'on');
%! printed = evalc('sol = pendula.ode(@(t, y) 1, [0, 2], 0, options);');
%! assert(sscanf(printed, 'Number of successful steps: %d'), numel(sol.x) - 1);
%! assert(regexp(evalc('with_model(decay, [], [], options);'), '^Number of successful steps: \d+\n'), 1);
%! assert(evalc('pendula.ode(@(t, y) 1, [0, 2], 0);'), '');
%!error <'on' or 'off'> pendula.ode(@(t, y) 1, [0, 1], 0, struct('Stats', 'yes'))

%!test  # A struct holds the steps, whatever times lie inside tspan.
%! for sol = {pendula.ode(@(t, y) -y, [0, 0.123, 2], 1, tight), with_model(decay, [0, 0.123, 2])}
%!   assert(numel(sol{1}.x), sol{1}.stats.nsteps + 1);
%!   assert(sol{1}.x([1, end]), [0, 2]);
%!   assert(sol{1}.y, exp(-sol{1}.x), 1e-7);
%! end

%!warning <y\(2\) never rises above AbsTol, but only to 2e-09> pendula.ode(@(t, y) -y, [0, 1], [1, -2e-9, 0]);
%!warning id=pendula:note pendula.ode(@(t, y) -y, [0, 1], 1e-9);
%!test
%! lastwarn('');
%! pendula.ode(@(t, y) -y, [0, 1], [1, 2e-9], odeset('AbsTol', [1e-6, 1e-15]));
%! pendula.ode(@(t, y) [-y(1); 0; 0], [0, 50], [1, 1e-12, 0]);  # decayed, constant, and zero
%! assert(lastwarn(), '');

%!error <^pendula.ode: y0 must be empty> with_model(decay, [], [1, 2])
%!error <^pendula.ode: f must return .* y0 has 2> pendula.ode(@(t, y) 1, [0, 1], [1, 2])
%!error <^pendula.ode: there is no method> pendula.ode(@(t, y) 1, [0, 1], 1, struct('Method', 'ode45'))
%!error <^pendula.ode: Method must> pendula.ode(@(t, y) 1, [0, 1], 1, struct('Method', 45))
%!error <^pendula.ode: .*kk> with_model('x'' = kk; x(0) = 1')
%!error <^pendula.ode: .*kk> with_model(decay, [], [], struct('Parameters', struct('kk', 1)))
