function request = describe_functions(request, f, options, extra)
% Adds f, the mass matrix, the Jacobian, the bounds and the events to the request.
% EXTRA follows t and y in each call.
  t0 = request.tspan(1);
  y0 = request.y0;
  n = numel(y0);
  f = with_extra(f, extra);

  request.has_mass = double(~isempty(options.Mass) && ~is_function(options.Mass));
  request.mass = [];
  if request.has_mass
    request.mass = entries('Mass', options.Mass, n);
  elseif ~isempty(options.Mass)
    f = with_mass_function(f, options, extra, t0, y0);
  end
  request.f = @(t, y) guarded_slope(f, t, y);

  request = with_jacobian(request, options, extra);

  request.non_negative = full(pendula.internal.real_numbers('NonNegative', options.NonNegative(:)));
  if islogical(options.NonNegative) || ~all(ismember(request.non_negative, 1:n))
    pendula.internal.refuse('NonNegative must list variables by their numbers, from 1 to %d', n);
  elseif any(y0(request.non_negative) < 0)
    pendula.internal.refuse('y0 is negative in a variable that NonNegative lists');
  elseif request.has_mass && ~isempty(request.non_negative)
    pendula.internal.refuse('NonNegative cannot go with a constant Mass; if that is not singular, give it as a function');
  end

  request.index = full(pendula.internal.real_numbers('Index', options.Index));
  if ~all(ismember(request.index, 1:3))
    pendula.internal.refuse('Index must be 1, 2 or 3 for each variable');
  end

  [request.events, request.terminal, request.direction] = deal([]);
  if ~isempty(options.Events)
    event_function = with_extra(options.Events, extra);
    [~, kinds] = event_values(event_function, t0, y0);
    request.terminal = kinds(:, 1);
    request.direction = kinds(:, 2);
    request.events = @(t, y) guarded(@() event_values(event_function, t, y, kinds));
  end
end

% The pattern is JPattern, or else that of a Jacobian which is sparse at the start.
function request = with_jacobian(request, options, extra)
  n = numel(request.y0);
  first = options.Jacobian;
  request.jacobian = [];
  if is_function(options.Jacobian)
    jacobian = with_extra(options.Jacobian, extra);
    first = jacobian(request.tspan(1), request.y0);
    request.jacobian = @(t, y) guarded(@() entries('the Jacobian', jacobian(t, y), n));
  elseif ~isempty(options.Jacobian)
    constant = entries('the Jacobian', options.Jacobian, n);
    request.jacobian = @(t, y) deal(constant, []);
  end

  request.has_pattern = double(~isempty(options.JPattern) || issparse(first));
  request.pattern = [];
  if ~isempty(options.JPattern)
    request.pattern = entries('JPattern', options.JPattern, n);
  elseif issparse(first)
    request.pattern = entries('the Jacobian', first, n);
  end
end

function yes = is_function(value)
  yes = isa(value, 'function_handle') || ischar(value);
end

function f = with_extra(f, extra)
  if ischar(f)
    f = str2func(f);
  elseif ~is_function(f)
    pendula.internal.refuse('expected a function handle, not a %s', class(f));
  end
  if ~isempty(extra)
    f = @(varargin) f(varargin{:}, extra{:});
  end
end

% An error must not be raised through the compiled part, so it is handed back as a value.
function [result, failure] = guarded(compute)
  [result, failure] = deal([]);
  try
    result = compute();
  catch caught
    failure = as_struct(caught);
  end
end

% The same for f, in as few steps as can be.
function [slope, failure] = guarded_slope(f, t, y)
  failure = [];
  try
    slope = f(t, y);
    if ~isreal(slope) || ~isa(slope, 'double') || issparse(slope)
      slope = full(pendula.internal.real_numbers('the result of f', slope));
    end
  catch caught
    slope = [];
    failure = as_struct(caught);
  end
end

function failure = as_struct(caught)
  failure = struct('message', caught.message, 'identifier', caught.identifier, 'stack', caught.stack);
end

function list = entries(name, A, n)
  if ~isequal(size(A), [n, n])
    pendula.internal.refuse('%s must be %d x %d', name, n, n);
  end
  [rows, cols, values] = find(pendula.internal.real_numbers(name, A));
  list = full([rows(:), cols(:), values(:)].');
end

function [values, kinds] = event_values(event_function, t, y, first_kinds)
  [values, terminal, direction] = event_function(t, y);
  values = full(pendula.internal.real_numbers('the value of Events', values(:)));
  if isempty(direction)
    direction = zeros(size(values));
  end
  if numel(terminal) ~= numel(values) || numel(direction) ~= numel(values)
    pendula.internal.refuse('Events must return value, isterminal and direction of one length');
  end
  kinds = full([double(terminal(:)), double(direction(:))]);
  if nargin > 3 && ~(size(kinds, 1) == size(first_kinds, 1) && all(kinds(:) == first_kinds(:)))
    pendula.internal.refuse('Events changed its isterminal or direction at t = %g; they must stay as at the start', t);
  end
end

% M(t, y) y' = f is solved for y' by the three LU routines, as in the assignment.
function f = with_mass_function(f, options, extra, t0, y0)
  mass = with_extra(options.Mass, extra);
  if strcmpi(options.MStateDependence, 'none')
    mass = @(t, y) mass(t);
  end
  if ~isempty(options.Jacobian) || ~isempty(options.JPattern)
    pendula.internal.refuse('JPattern or a Jacobian cannot go with a Mass that is a function');
  end
  M = mass(t0, y0);
  entries('Mass', M, numel(y0));
  M = full(double(M));
  if strcmpi(options.MassSingular, 'yes') || ~(rcond(M ./ max(abs(M), [], 2)) > eps)
    pendula.internal.refuse('a singular Mass must be a constant matrix, not a function');
  end
  f = @(t, y) solve_for_slope(mass(t, y), f(t, y));
end

function slope = solve_for_slope(M, forces)
  [LU, p, factored] = pendula.LUfac(M);
  [c, forward] = pendula.Lsolve(LU, p, forces(:));
  [slope, back] = pendula.Usolve(LU, c);
  if factored ~= 0 || forward ~= 0 || back ~= 0
    slope(:) = NaN;  % the solver tries a shorter step, and then reports the time
  end
end
