% Answers the grader's calls with a submission's .m files. docs/grading.md defines the protocol.
% Its arguments are three for each routine: how it is kept ("file", "inside" or "missing"), the file, and its name.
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

% Defines the functions of a script, or of a file with several, and runs none of its other lines.
function pendula_define(file)
  text = fileread(file);
  copy = [tempname(), ".m"];
  stream = fopen(copy, "w");
  fputs(stream, ["1;\n", text(regexp(text, '^[ \t]*function\>', "once", "lineanchors"):end), "\n"]);
  fclose(stream);
  source(copy);
end

% The solvers of Octave's own that the profiler has seen.
function pendula_report_builtins()
  solvers = {"lu", "inv", "inverse", "pinv", "linsolve", "mldivide", "qr", "chol", "rref", 'binary \'};
  called = {profile("info").FunctionTable.FunctionName};
  for name = solvers
    if any(strcmp(name{1}, called)) && !strncmp(which(name{1}), pwd(), numel(pwd()))
      pendula_say(["builtin ", strrep(name{1}, 'binary \', "backslash")]);
    end
  end
end

function pendula_answer(routine, how, file, name)
  given = cell(1, struct("LUfac", 1, "Lsolve", 3, "Usolve", 2).(routine));
  for k = 1:numel(given)
    given{k} = pendula_read_array();
  end
  results = cell(1, 2 + strcmp(routine, "LUfac"));
  try
    if strcmp(how, "missing")
      pendula_say(["missing no .m file defines ", routine]);
      return;
    elseif strcmp(how, "inside")
      pendula_define(file);
    end
    profile("clear");
    profile("on");
    [results{:}] = feval(name, given{:});
    profile("off");
    iflag = results{end};
    if !(isnumeric(iflag) || islogical(iflag)) || !isscalar(iflag)
      error("%s must return one number as iflag, its last result", routine);
    end
    pendula_report_builtins();
    texts = cellfun(@pendula_array_text, results(1:end - 1), "UniformOutput", false);
    pendula_say([sprintf("returned %.17g", double(iflag)), texts{:}]);
  catch failure
    profile("off");
    place = "";
    if !isempty(failure.stack) && failure.stack(1).line > 0 && !strncmp(failure.stack(1).name, "pendula_", 8)
      place = sprintf(" (%s, line %d)", failure.stack(1).name, failure.stack(1).line);
    end
    pendula_say(["error ", strrep(failure.message, [pwd(), "/"], ""), place]);
  end
end

function pendula_serve(places)
  warning("off", "all");
  crash_dumps_octave_core(false);
  addpath(genpath(pwd()), "-end");
  for k = find(!strcmp(places(1, :), "missing"))(end:-1:1)
    addpath(fileparts(make_absolute_filename(places{2, k})));
  end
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

pendula_serve(reshape(argv(), 3, 3));
