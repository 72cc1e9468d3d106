% Tells a student's error from one that MATLAB might not have raised. It is sourced by the harness.
1;

% Whether one slip of the fingers turns one name into the other.
function close = pendula_is_slip(a, b)
  shorter = @(s) arrayfun(@(k) s([1:k-1, k+1:end]), 1:numel(s), "UniformOutput", false);
  close = any(ismember([{lower(a)}, shorter(lower(a))], [{lower(b)}, shorter(lower(b))]));
end

% Whether an undefined name is a variable with no value or a misspelling, and so no function of MATLAB's.
function own = pendula_is_own_name(name, text)
  code = regexprep(text, '%[^\n]*', "");
  called = !isempty(regexp(code, ['\<', name, '\s*\('], "once"));
  assigned = !isempty(regexp(code, ['\<', name, '\s*(\([^=\n]*\))?\s*=[^=]|function[^\n=]*\<', name, '\>[^\n]*='], "once"));
  known = [regexp(code, '[A-Za-z]\w*', "match"), {"zeros", "ones", "length", "size", "numel", "error", "disp"}];
  own = !called || assigned || any(cellfun(@(other) pendula_is_slip(name, other), setdiff(known, {name})));
end

% `text` is the source of the file in which it arose, and `line` the line there, if that is known.
function doubt = pendula_may_be_octaves(message, text, line, balanced)
  says = @(pattern) !isempty(regexp(message, pattern, "once"));
  name = regexp(message, '^''(\w+)'' undefined', "tokens", "once");
  if says('^parse error')
    doubt = balanced;
  elseif !isempty(name)
    doubt = says('not yet implemented|Octave Forge') || !pendula_is_own_name(name{1}, text);
  else
    % Octave has no string class, and its own functions take fewer options than MATLAB's.
    raised = !isempty(regexp(line, '\<(error|assert|throw)\>', "once"));
    adds_strings = says('^operator \+: nonconformant arguments \(op1 is 1x\d+, op2 is 1x') && any(text == '"');
    lacks_option = says('^(Invalid call to|[fs]?printf:)|graphics|unrecognized|invalid (option|dimension argument)|DIM must');
    doubt = !raised && (any(line == '"') || adds_strings || lacks_option);
  end
end
