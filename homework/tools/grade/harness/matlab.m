% MATLAB's functions that Octave lacks. The harness defines each one that neither Octave nor the student has.
% Those named pendula_ stand for the syntax that matlab_source.cpp rewrites.

function n = height(A)
  n = rows(A);
end

function n = width(A)
  n = columns(A);
end

function found = anynan(A)
  found = any(isnan(A(:)));
end

function finite = allfinite(A)
  finite = all(isfinite(A(:)));
end

function text = string(value)
  text = num2str(value);
end

function n = strlength(text)
  n = numel(text);
end

function found = contains(text, part)
  found = !isempty(strfind(text, part));
end

function text = append(varargin)
  text = [varargin{:}];
end

function failure = MException(identifier, varargin)
  failure = struct("message", sprintf(varargin{:}), "identifier", identifier);
end

function throw(failure)
  error(struct("message", failure.message, "identifier", failure.identifier));
end

function throwAsCaller(failure)
  throw(failure);
end

function text = getReport(failure, varargin)
  text = failure.message;
end

function mustBeVector(value, varargin)
  assert(isvector(value), "the value must be a vector");
end

function mustBeMatrix(value)
  assert(ismatrix(value), "the value must be a matrix");
end

function mustBeFloat(value)
  assert(isfloat(value), "the value must be a floating-point array");
end

function value = pendula_shaped(value, sizes)
  % A size of 0 stands for any. MATLAB turns a vector to fit.
  fits = @(v) numel(sizes) != 2 || all(sizes == 0 | sizes == size(v));
  if !fits(value) && isvector(value)
    value = value.';
  end
  assert(fits(value), "an argument does not have the size that its arguments block demands");
end

function varargout = pendula_of_all(reduce, A, varargin)
  [varargout{1:max(nargout, 1)}] = reduce(A(:));
end

function text = pendula_join(varargin)
  text = strjoin(cellfun(@(part) num2str(part(:).'), varargin, "UniformOutput", false), "");
end
