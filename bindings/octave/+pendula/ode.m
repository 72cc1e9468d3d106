function varargout = ode(f, tspan, y0, options, varargin)
% PENDULA.ODE  Solve an ODE or a DAE, stiff or not. It is called as ode45 is.
%
%   [t, y] = pendula.ode(f, tspan, y0)
%   [t, y, te, ye, ie] = pendula.ode(f, tspan, y0, options, p1, p2, ...)
%   sol = pendula.ode(...)
%
%   solves M y' = f(t, y, p1, p2, ...) from y0. With tspan = [t0, t_end] there are rows at and between the
%   steps; with more times, exactly at those. For any tspan, sol has the steps as sol.x and sol.y, and xe, ye, ie
%   and stats. A run that fails is an error, which gives the cause and the time. The warning pendula:note tells
%   of a variable that never rose above AbsTol, and so may be wholly wrong.
%
%   The options are those of odeset:
%     RelTol, AbsTol   1e-3 and 1e-6. AbsTol may have a value for each variable
%     MaxStep          a tenth of the span
%     InitialStep
%     Refine           rows for each step: 4
%     Mass             a constant matrix, which may be singular; or a function M(t, y), which may not.
%                      With MStateDependence 'none' it is M(t)
%     Jacobian         df/dy: a matrix, or a function of t and y. If it is sparse, so are the factors
%     JPattern         a matrix that is nonzero wherever df/dy may be
%     NonNegative      the numbers of the variables that stop at 0 instead of falling below it
%     Stats            'on' prints the work
%     Events           [value, isterminal, direction] = events(t, y)
%   and these, which are set as in options.Index = [1 1 2 2 3]:
%     Index            each variable's index in a DAE: 1, 2 or 3
%     Method           'auto', 'dopri5', 'dopri8' or 'radau'; for a model file also 'taylor'
%   An option that cannot be honoured is an error.
%
%   [t, y] = pendula.ode('lorenz.ode')
%   [t, y] = pendula.ode('lorenz.ode', tspan, y0, options)
%
%   solves a model file as `pendula run` does, with its method and tolerances. An empty tspan or y0 is the file's
%   own. options.Parameters = struct('rho', 20) sets parameters, and sol.names names the entries of y.
%   sol.horizon estimates the time up to which y is right to 0.001, and a run that goes past it gives the warning
%   pendula:horizon. options.Horizon = 'off' skips that check.
%
%   See also odeset, ode45.
  narginchk(1, Inf);
  if nargin < 2, tspan = []; end
  if nargin < 3, y0 = []; end
  if nargin < 4, options = []; end
  if isa(f, 'string'), f = char(f); end
  request.tspan = full(pendula.internal.real_numbers('tspan', tspan(:)));
  request.y0 = full(pendula.internal.real_numbers('y0', y0(:)));
  steps = diff(request.tspan);
  if isscalar(tspan) || ~(all(steps > 0) || all(steps < 0))
    pendula.internal.refuse('tspan must have two or more times, which rise or fall throughout');
  elseif nargout < 2 && ~isempty(tspan)
    request.tspan = request.tspan([1, end]);
  end

  defaults = struct('RelTol', 1e-3, 'AbsTol', 1e-6, 'MaxStep', [], 'InitialStep', [], 'Refine', 4, 'Method', 'auto', ...
                    'Stats', 'off');
  if ischar(f) && (isfile(f) || ~isvarname(f)) && ~is_function_name(f)
    command = 'model';
    [defaults.RelTol, defaults.AbsTol, defaults.Parameters, defaults.Horizon] = deal([], [], struct(), 'on');
    options = pendula.internal.read_options(options, defaults);
    request = describe_model(request, f, options.Parameters, varargin);
    request.horizon = double(is_on('Horizon', options.Horizon));
  else
    command = 'ode';
    if isempty(tspan) || isempty(y0)
      pendula.internal.refuse('a function needs tspan and y0');
    end
    defaults.MaxStep = abs(request.tspan(end) - request.tspan(1)) / 10;
    for name = {'Mass', 'MassSingular', 'MStateDependence', 'Jacobian', 'JPattern', 'NonNegative', 'Events', 'Index'}
      defaults.(name{1}) = [];
    end
    options = pendula.internal.read_options(options, defaults);
    request = pendula.internal.describe_functions(request, f, options, varargin);
  end

  prints_work = is_on('Stats', options.Stats);
  result = pendula.internal.call_gateway(command, describe_run(request, options, nargout > 1));
  if prints_work, print_work(result.stats); end
  if ~isempty(result.note), warning('pendula:note', 'pendula.ode: %s', result.note); end
  result = rmfield(result, 'note');
  if ~any(strcmp(result.status, {'success', 'stopped'}))
    error(['pendula:' result.status], 'pendula.ode: %s', result.message);
  elseif isfield(result, 'doubt')
    if ~isempty(result.doubt), warning('pendula:horizon', 'pendula.ode: %s', result.doubt); end
    result = rmfield(result, 'doubt');
  end
  if nargout > 1
    varargout = {result.x.', result.y.', result.xe.', result.ye.', result.ie.'};
  else
    result.solver = 'pendula.ode';
    varargout = {result};
  end
end

function yes = is_on(name, value)
  if ischar(value), value = lower(value); end
  yes = isequal(value, 'on') || isequal(value, true);
  if ~(yes || isequal(value, 'off') || isequal(value, false))
    pendula.internal.refuse('%s must be ''on'' or ''off''', name);
  end
end

% The first three lines are those of ode45.
function print_work(stats)
  fprintf('Number of successful steps: %d\n', stats.nsteps);
  fprintf('Number of failed attempts:  %d\n', stats.nfailed);
  fprintf('Number of function calls:   %d\n', stats.nfevals);
  fprintf('Number of Jacobians:        %d\n', stats.npds);
  fprintf('Number of factorizations:   %d\n', stats.ndecomps);
end

function yes = is_function_name(name)
  yes = ~isfile(name) && ~isempty(which(name));
end

function text = read_text(file)
  text = fileread(file);
  if any(text == 0)
    pendula.internal.refuse('''%s'' is not plain text; save it as UTF-8', file);
  end
end

function request = describe_model(request, file, parameters, extra)
  if ~isfile(file)
    pendula.internal.refuse('there is no model file or function ''%s''', file);
  elseif ~isempty(extra) || ~isstruct(parameters)
    pendula.internal.refuse('give a model''s parameters as options.Parameters = struct(name, value, ...)');
  end
  request.model = read_text(file);
  request.files = {};
  named = pendula.internal.call_gateway('data_files', request);
  for k = 1:numel(named.paths)
    place = named.paths{k};
    if isempty(regexp(place, '^([A-Za-z]:)?[\\/]', 'once')), place = fullfile(fileparts(file), place); end
    if ~isfile(place)
      pendula.internal.refuse('there is no file ''%s'', which the model names as its data', place);
    end
    request.files(end + 1:end + 2) = {named.paths{k}, read_text(place)};
  end
  request.settings = {};
  for name = fieldnames(parameters)'
    value = parameters.(name{1});
    if ~ischar(value)
      value = sprintf('%.17g', one_number(name{1}, value));
    end
    request.settings(end + 1:end + 2) = {name{1}, value};
  end
end

function request = describe_run(request, options, refines)
  if ~ischar(options.Method)
    pendula.internal.refuse('Method must be a name, such as ''radau''');
  end
  request.method = options.Method;
  request.rtol = one_number('RelTol', options.RelTol);
  request.atol = full(pendula.internal.real_numbers('AbsTol', options.AbsTol));
  request.first_step = one_number('InitialStep', options.InitialStep);
  request.max_step = one_number('MaxStep', options.MaxStep);
  request.refine = one_number('Refine', options.Refine);
  if ~ismember(request.refine, 1:1000)
    pendula.internal.refuse('Refine must be a whole number from 1 to 1000');
  elseif ~refines
    request.refine = 1;
  end
  request.poll = @(t, y) deal([], []);  % any call lets Ctrl-C through
end

function x = one_number(name, x)
  x = full(pendula.internal.real_numbers(name, x));
  if numel(x) > 1
    pendula.internal.refuse('%s must be one number', name);
  end
end
