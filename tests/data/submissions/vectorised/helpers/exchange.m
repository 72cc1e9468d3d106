function M = exchange(M, a, b)
    M([a b], :) = M([b a], :);
end
