A = rand(4);
[L, U] = lu(A)
A \ ones(4, 1)
