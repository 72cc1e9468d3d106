function x = real_numbers(name, x)
% x in double, or an error that names it.
  if ~(isnumeric(x) || islogical(x)) || ~isreal(x)
    pendula.internal.refuse('%s must hold real numbers', name);
  end
  x = double(x);
end
