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

    def matrix(self, name: str, value: Any) -> Any:
        """A real matrix, dense or sparse."""
        matrix = value if sparse.issparse(value) else np.atleast_2d(numbers(name, value))
        if matrix.shape != (self.n, self.n):
            raise ValueError(f"{name} must have the shape {(self.n, self.n)}, not {matrix.shape}")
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

    def add_jacobian(self, problem: _core.Problem, jac: Any) -> None:
        def converted(value: Any) -> Floats | Entries:
            matrix = self.matrix("jac", value)
            return _entries(matrix) if sparse.issparse(matrix) else np.ascontiguousarray(matrix, float)

        if callable(jac):
            problem.set_jacobian(lambda t, y: converted(jac(t, self.state(y))))
        else:
            constant = converted(jac)
            problem.set_jacobian(lambda t, y: constant)

    def add_mass(self, problem: _core.Problem, mass: Any) -> Entries:
        if callable(mass):
            raise TypeError("mass must be a constant matrix; a Model may have one that varies")
        is_diagonal = not sparse.issparse(mass) and np.ndim(mass) == 1
        entries = _entries(self.matrix("mass", sparse.diags(1.0 * numbers("mass", mass)) if is_diagonal else mass))
        problem.set_mass(entries)
        return entries

    def add_index(self, problem: _core.Problem, index: ArrayLike) -> None:
        values = reals("index", index)
        if values.shape != (self.n,) or not np.isin(values, (1, 2, 3)).all():
            raise ValueError(f"index must be 1, 2 or 3 for each of the {self.n} variables")
        problem.index = self.per_part(values).astype(int).tolist()

    def add_pattern(self, problem: _core.Problem, pattern: Any, mass: Entries | None) -> None:
        """The narrowest band that holds the pattern and the mass matrix, or else a sparse matrix."""
        rows, cols, values = _entries(self.matrix("jac_sparsity", pattern))
        below = rows.astype(int) - cols.astype(int)
        if self.is_complex:  # each entry stands for a full block
            below = np.concatenate([below - 1, below + 1])
        if mass is not None:
            below = np.concatenate([below, mass[0].astype(int) - mass[1].astype(int)])
        lower, upper = int(below.max(initial=0)), -int(below.min(initial=0))
        if 2 * lower + upper < self.n:  # or else the band's factors would be no smaller than dense ones
            problem.set_band(lower, upper)
        if not self.is_complex:
            problem.offer_pattern((rows, cols, values))
