"""From SciPy's forms of f, its Jacobian and the mass matrix to the library's real problem."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse  # type: ignore[import]

from . import _core
from ._arguments import numbers, reals

Floats = NDArray[np.float64]
Entries = tuple[NDArray[np.uintp], NDArray[np.uintp], Floats]
Function = Callable[[float, NDArray[Any]], Any]


def _entries(matrix: Any) -> Entries:
    listed = sparse.coo_matrix(matrix)
    return listed.row.astype(np.uintp), listed.col.astype(np.uintp), listed.data.astype(float)


@dataclass(frozen=True)
class System:
    """n variables. A complex one is solved as its real and imaginary parts, side by side."""

    n: int
    is_complex: bool

    def state(self, y: Floats) -> NDArray[Any]:
        return y.view(complex) if self.is_complex else y

    def per_part(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(values, 2) if self.is_complex and values.ndim == 1 else values

    def slope(self, result: Any) -> Floats:
        values = numbers("the result of fun", result)
        if values.size not in (1, self.n) or values.squeeze().ndim > 1:
            raise ValueError(f"fun must return {self.n} values, one for each variable, not shape {values.shape}")
        if values.dtype.kind == "c" and not self.is_complex:
            raise TypeError("fun returned complex numbers; make y0 complex")
        if values.size != self.n and values.ndim > 0:
            raise ValueError(f"fun must return {self.n} values, one for each variable, not 1")
        slope = np.empty(self.n, complex if self.is_complex else float)
        slope[:] = values.ravel()
        return slope.view(float)

    def square(self, name: str, value: Any) -> Any:
        matrix = value if sparse.issparse(value) else np.atleast_2d(numbers(name, value))
        if matrix.shape != (self.n, self.n):
            raise ValueError(f"{name} must have the shape {(self.n, self.n)}, not {matrix.shape}")
        return matrix

    def matrix(self, name: str, value: Any) -> Any:
        """A real matrix, dense or sparse."""
        matrix = self.square(name, value)
        if self.is_complex:
            return sparse.kron(matrix.real, [[1, 0], [0, 1]]) + sparse.kron(matrix.imag, [[0, -1], [1, 0]])
        if matrix.dtype.kind == "c":
            raise TypeError(f"{name} is complex; make y0 complex")
        return matrix

    def problem(self, fun: Function, vectorized: bool, t0: float, y0: NDArray[Any], t_end: float) -> _core.Problem:
        def adapted(t: float, y: Floats) -> Any:
            result = fun(t, self.state(y)[:, np.newaxis] if vectorized else self.state(y))
            return self.slope(result)

        start = np.ascontiguousarray(y0).view(float).tolist()
        return _core.Problem(adapted if vectorized or self.is_complex else fun, self.slope, t0, start, t_end)

    def add_jacobian(self, problem: _core.Problem, jac: Any, t0: float) -> Any:
        """Returns its value at the start, which decides whether it is kept dense or sparse."""
        first = jac(t0, self.state(np.array(problem.y0))) if callable(jac) else jac

        def converted(convert: Callable[[Any], Any]) -> Function:
            if callable(jac):
                return lambda t, y: convert(self.matrix("jac", jac(t, self.state(y))))
            constant = convert(self.matrix("jac", jac))
            return lambda t, y: constant

        if sparse.issparse(first):
            problem.set_sparse_jacobian(converted(_entries))
        else:
            problem.set_dense_jacobian(converted(lambda matrix: reals("jac", matrix)))
        return first

    def add_mass(self, problem: _core.Problem, mass: Any) -> None:
        if callable(mass):
            raise TypeError("mass must be a constant matrix; a Model may have one that varies")
        is_diagonal = not sparse.issparse(mass) and np.ndim(mass) == 1
        matrix = sparse.diags(1.0 * numbers("mass", mass)) if is_diagonal else mass
        problem.set_mass(_entries(self.matrix("mass", matrix)))

    def add_index(self, problem: _core.Problem, index: ArrayLike) -> None:
        values = reals("index", index)
        if values.shape != (self.n,) or not np.isin(values, (1, 2, 3)).all():
            raise ValueError(f"index must be 1, 2 or 3 for each of the {self.n} variables")
        problem.index = self.per_part(values).astype(int).tolist()

    def add_pattern(self, problem: _core.Problem, name: str, pattern: Any) -> None:
        """Call it after add_mass. A zero that a sparse matrix stores counts as a place."""
        listed = sparse.coo_matrix(self.square(name, pattern))
        places = sparse.coo_matrix((np.ones(listed.nnz), (listed.row, listed.col)), listed.shape)
        problem.set_pattern(_entries(sparse.kron(places, np.ones((2, 2))) if self.is_complex else places))
