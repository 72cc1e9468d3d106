function result = lu_routine(name, A, p, b)
% Runs LUfac, Lsolve or Usolve. A row of n entries counts as one right-hand side.
  is_row = isrow(b) && numel(b) == size(A, 1);
  request.A = as_matrix(name, A);
  request.p = as_matrix(name, p);
  request.b = as_matrix(name, b);
  if is_row
    request.b = request.b(:);
  end
  result = pendula.internal.call_gateway(name, request);
  if is_row
    result.x = result.x.';
  end
end

function A = as_matrix(name, A)
  if ~(isnumeric(A) || islogical(A)) || ~ismatrix(A)
    error('pendula:invalid_input', 'pendula.%s takes matrices of numbers', name);
  end
  A = full(double(A));
end
