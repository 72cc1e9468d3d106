function result = call_gateway(command, request)
% Calls the compiled part, and raises the error that it hands back.
  result = pendula.internal.gateway(command, request);
  if isfield(result, 'error')
    rethrow(result.error);
  end
end
