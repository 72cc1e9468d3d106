function refuse(format, varargin)
  error('pendula:invalid_input', ['pendula.ode: ' format], varargin{:});
end
