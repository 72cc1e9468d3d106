% What Octave programs may rely on. Every later release must run this file as it is.
[LU, p, iflag] = pendula.LUfac([1 2; 4 2]);
assert(isequal(LU, [4 2; 0.25 1.5]) && isequal(p, [2; 2]) && iflag == 0);
[c, iflag] = pendula.Lsolve(LU, p, [5; 8]);
[x, iflag] = pendula.Usolve(LU, c);
assert(isequal(x, [1; 2]) && iflag == 0);

J = [0 -1; 1 -1];
options = odeset('RelTol', 1e-10, 'AbsTol', 1e-10, 'MaxStep', 0.5, 'InitialStep', 0.01, 'Refine', 2, ...
                 'Mass', diag([1 0]), 'Jacobian', J, 'Events', @(t, y) deal(y(1) - 0.5, 1, -1));
options.Index = [1 1];
options.Method = 'radau';
[t, y, te, ye, ie] = pendula.ode(@(t, y) J * y, [0 1], [1 1], options);
assert(y, exp(-[t, t]), 1e-8);
assert([te, ye, ie], [log(2), 0.5, 0.5, 1], 1e-8);

file = [tempname() '.ode'];
id = fopen(file, 'w');
fputs(id, "k = 1; x' = -k*x; x(0) = 1; when x < 0.5: mark; t_end = 1");
fclose(id);
sol = pendula.ode(file, [], [], struct('Parameters', struct('k', 2)));
delete(file);
assert([sol.x(end), sol.y(1, end), sol.xe, sol.ye, sol.ie], [1, exp(-2), log(2) / 2, 0.5, 1], 1e-8);
assert(isequal(sol.names, {'x'}) && sol.stats.nsteps > 0 && sol.stats.nfevals > 0);

id = fopen(file, 'w');
fputs(id, "x'' = -x; x(0) = 1; x'(0) = 0; t_end = 1000");
fclose(id);
sol = pendula.ode(file);
assert(sol.horizon, 1000);
sol = pendula.ode(file, [], [], struct('Horizon', 'off'));
assert(isnan(sol.horizon));
sol = pendula.ode(file, [], [], odeset('RelTol', 0.1, 'AbsTol', 0.1));
delete(file);
[~, identifier] = lastwarn();
assert(sol.horizon < 1000 && strcmp(identifier, 'pendula:horizon'));

options = odeset('NonNegative', 1, 'JPattern', speye(2), 'Stats', 'on');
printed = evalc('sol = pendula.ode(@(t, y) [-1; -1], [0 0.3 2], [1 1], options);');
assert(sol.y(:, end), [0; -1], 1e-5);
assert(numel(sol.x) == sol.stats.nsteps + 1 && ~isempty(strfind(printed, 'successful steps')));
sol = pendula.ode(@(t, y) -y, [0 1], [1 1e-9], odeset('Jacobian', @(t, y) -speye(2)));
[~, identifier] = lastwarn();
assert(abs(sol.y(1, end) - exp(-1)) < 1e-3 && strcmp(identifier, 'pendula:note'));
