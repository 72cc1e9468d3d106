function [A, p, ...
          iflag] = LUfac(A, verbose)
% Written for a recent MATLAB, with what Octave lacks.
arguments
    A (:,:) double {mustBeNumeric, mustBeReal}
    verbose (1,1) logical = true
end
n = height(A);
p = 1:n;
iflag = 0;
try
    if n ~= width(A) || anynan(A) || ~allfinite(A)
        throw(MException("LUfac:input", "A is %d by %d", n, width(A)));
    end
catch failure
    disp("refused: " + failure.message);
    iflag = 1;
    return
end
if verbose, fprintf("n is " + n + ", and the largest is " + max(abs(A), [], 'all') + "\n"); end
for k = 1:n-1
    [~, r] = max(abs(A(k:end, k)));
    p([k, r+k-1]) = p([r+k-1, k]);
    A([k, r+k-1], :) = A([r+k-1, k], :);
    if any(A(k:n, k), "all")
        A(k+1:n, k) = A(k+1:n, k) / A(k, k);
        A(k+1:n, k+1:n) = A(k+1:n, k+1:n) - A(k+1:n, k) * A(k, k+1:n);
    end
end
end
