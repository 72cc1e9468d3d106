% Answers the grader's calls with a submission's .m files. docs/grading.md defines the protocol.
% Its arguments are five for each routine: "found", "unbalanced" or "missing"; the file; the function; and the
% names of its results and of its arguments, each list after a =. Beside the file is pendula_ROUTINE.m, which
% has one line more at its top, and returns the function.
1;

function varargout = input(varargin)
  error("it waits for keyboard input");
end

function keyboard(varargin)
  error("it waits for keyboard input");
end

function pause(varargin)
end

function pendula_say(text)
  fprintf(stdout, "\n@pendula %s\n", regexprep(text, '\s+', " "));
  fflush(stdout);
end

function value = pendula_read_array()
  shape = [sscanf(fscanf(stdin, "%s", "C"), "%dx")', 1];
  value = zeros(shape(1:2));
  if !isempty(value)
    value(:) = fscanf(stdin, "%f", shape([2 1])).';
  end
end

function text = pendula_array_text(value)
  if !(isnumeric(value) || islogical(value)) || !isreal(value) || !ismatrix(value)
    value = [];
  end
  text = [sprintf(" %dx%d", size(value)), sprintf(" %.17g", full(double(value)).')];
end

function pendula_supply_matlab(file)
  for definition = regexp(fileread(file), '^function [^\n]*?(\w+)\(.*?^end$', "match", "lineanchors")
    if !exist(regexp(definition{1}, '(\w+)\(', "tokens", "once"){1})
      eval(definition{1});
    end
  end
end

% "error" or "unjudged", and the message with its place in the student's own file.
function reply = pendula_describe(failure, routine, state, file)
  entry = ["pendula_", routine];
  message = regexprep(failure.message, ' near line \d+, column \d+|\s*Please read <.*', "");
  shift = regexp(message, ['line (\d+) of file \S*[^\n]*', entry, '\.m'], "tokens", "once");
  if !isempty(shift)
    message = regexprep(message, 'line \d+ of file [^\n]*', sprintf("line %d of %s", str2double(shift{1}) - 1, file(3:end)));
  end
  [place, line, text] = deal("", "", fileread(file));
  for frame = failure.stack(:)'
    if strncmp(frame.file, pwd(), numel(pwd())) && frame.line > 0
      text = fileread(frame.file);
      lines = strsplit(text, "\n", "CollapseDelimiters", false);
      line = lines{min(frame.line, end)};
      [~, name] = fileparts(frame.file);
      place = sprintf(" (%s, line %d)", regexprep(frame.name, '.*>', ""), frame.line - strcmp(name, entry));
      break;
    end
  end
  doubt = pendula_may_be_octaves(message, text, line, !strcmp(state, "unbalanced"));
  reply = [ifelse(doubt, "unjudged ", "error "), strrep(message, [pwd(), "/"], ""), place];
end

% The solvers of Octave's own that the profiler has seen.
function pendula_report_builtins()
  solvers = {"lu", "inv", "inverse", "pinv", "linsolve", "mldivide", "qr", "chol", "rref", "mrdivide", "ilu", 'binary \'};
  called = {profile("info").FunctionTable.FunctionName};
  for name = solvers
    if any(strcmp(name{1}, called)) && !strncmp(which(name{1}), pwd(), numel(pwd()))
      pendula_say(["builtin ", strrep(name{1}, 'binary \', "backslash")]);
    end
  end
end

function pendula_answer(routine, state, file, name, result_names, argument_names)
  given = cell(size(strsplit(argument_names, ",")));
  for k = 1:numel(given)
    given{k} = pendula_read_array();
  end
  is_flag = strcmp(strsplit(result_names(2:end), ","), "iflag");
  results = cell(size(is_flag));
  try
    student = feval(["pendula_", routine]);
    profile("clear");
    profile("on");
    [results{:}] = student(given{:});
    profile("off");
    iflag = [results(is_flag), {0}]{1};
    if !(isnumeric(iflag) || islogical(iflag)) || !isscalar(iflag)
      error("%s must return one number as iflag", name);
    end
    texts = cellfun(@pendula_array_text, results(!is_flag), "UniformOutput", false);
    reply = [sprintf("returned %.17g", double(iflag)), texts{:}];
  catch failure
    profile("off");
    reply = pendula_describe(failure, routine, state, file);
  end
  pendula_report_builtins();
  pendula_say(reply);
end

function pendula_serve(places)
  warning("off", "all");
  crash_dumps_octave_core(false);
  addpath(genpath(pwd()), "-end");
  for k = find(!strcmp(places(1, :), "missing"))(end:-1:1)
    addpath(fileparts(make_absolute_filename(places{2, k})));
  end
  source("../pendula_blame.m");
  pendula_supply_matlab("../pendula_matlab.m");
  pendula_say("ready");
  while true
    routine = fscanf(stdin, "%s", "C");
    k = find(strcmp(routine, {"LUfac", "Lsolve", "Usolve"}));
    if isempty(k)
      break;
    end
    pendula_answer(routine, places{:, k});
  end
end

pendula_serve(reshape(argv(), 5, 3));
