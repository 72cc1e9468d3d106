function y = forward(L, b)
assert(length(b) == size(L, 1));
y = zeros(size(b));
for i = 1:length(b)
    y(i) = (b(i) - L(i, :) * y) / L(i, i);
end
