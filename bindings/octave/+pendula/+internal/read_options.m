function options = read_options(given, options)
% Replaces the defaults in OPTIONS by what is GIVEN. Any other option is refused, unless it asks for nothing.
  if isempty(given)
    return
  elseif ~isstruct(given) || ~isscalar(given)
    pendula.internal.refuse('the options must be a struct, as odeset makes');
  end
  known = fieldnames(options);
  hints = {'JConstant', 'Vectorized'};  % they allow a shortcut, and do not change the problem
  switches = {'BDF', 'NormControl'};
  for name = fieldnames(given)'
    value = given.(name{1});
    match = strcmpi(name{1}, known);
    if isempty(value) || any(strcmpi(name{1}, hints))
      continue
    elseif any(match)
      options.(known{match}) = value;
    elseif ~(any(strcmpi(name{1}, switches)) && isequal(value, 'off'))
      pendula.internal.refuse('the option %s cannot be honoured here; the options are %s', ...
                              name{1}, strjoin(known', ', '));
    end
  end
end
