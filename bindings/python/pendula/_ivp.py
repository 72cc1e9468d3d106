"""The library's Integrator as methods for scipy.integrate.solve_ivp."""

import functools
import warnings
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.integrate import DenseOutput, OdeSolver  # type: ignore[import]
from scipy.sparse import issparse  # type: ignore[import]

from . import _core
from ._arguments import reals, request
from ._system import Floats, Function, System


@functools.cache
def _chebyshev(degree: int) -> tuple[Floats, Floats]:
    """Points of [0, 1] and their barycentric weights (Berrut and Trefethen, SIAM Review 46, 2004, eq. 5.4)."""
    j = np.arange(degree + 1)
    weights = (-1.0) ** j
    weights[[0, -1]] /= 2
    return (1 - np.cos(np.pi * j / degree)) / 2, weights


class _StepPolynomial(DenseOutput):  # type: ignore[misc]
    """One step, as its states at Chebyshev points. It outlives the solver, and can be pickled."""

    def __init__(self, t_old: float, t: float, states: NDArray[Any]) -> None:
        super().__init__(t_old, t)
        self._states = states

    def _call_impl(self, t: Floats) -> Any:
        points, weights = _chebyshev(len(self._states) - 1)
        distances = np.subtract.outer((t - self.t_old) / (self.t - self.t_old), points)
        # At a point its own state must come out exactly, or an event at a step's end loses its bracket.
        on_point = np.abs(distances) < 1e-30
        terms = weights / np.where(on_point, 1, distances)
        terms = np.where(on_point.any(axis=-1, keepdims=True), on_point, terms)
        return ((terms / terms.sum(axis=-1, keepdims=True)) @ self._states).T


class _Solver(OdeSolver):  # type: ignore[misc]
    _method: ClassVar[str]
    t: float
    y: NDArray[Any]

    def __init__(
        self,
        fun: Function,
        t0: float,
        y0: ArrayLike,
        t_bound: float,
        *,
        vectorized: bool = False,
        rtol: ArrayLike = 1e-3,
        atol: ArrayLike = 1e-6,
        first_step: float | None = None,
        max_step: float = np.inf,
        max_steps: int | None = None,
        breakpoints: ArrayLike = (),
        **structure: Any,
    ) -> None:
        super().__init__(fun, t0, y0, t_bound, vectorized, support_complex=True)
        self._system = System(self.n, np.iscomplexobj(self.y))
        self._in_step = False
        self._start_may_move = False
        self._rtol, self._atol = reals("rtol", rtol), reals("atol", atol)
        for name, tolerance in (("rtol", self._rtol), ("atol", self._atol)):
            if tolerance.shape not in ((), (self.n,)):
                raise ValueError(f"{name} needs one value, or one per variable")
        if first_step is not None and first_step > abs(t_bound - t0):
            raise ValueError("first_step exceeds the span")

        problem = self._system.problem(fun, vectorized, t0, self.y, t_bound)
        if unknown := self._add_structure(problem, **structure):
            raise TypeError(f"{type(self).__name__} has no option {', '.join(map(repr, unknown))}")
        if self.n == 0:
            return
        options = request(self._method, self._rtol.min(), self._system.per_part(self._atol), first_step, max_step, max_steps)
        self._run = _core.Integrator(problem, options, reals("breakpoints", breakpoints).ravel().tolist())
        if self._run.status() == "invalid_input":
            raise ValueError(self._run.message())

    def _add_structure(
        self, problem: _core.Problem, /, jac: Any = None, jac_sparsity: Any = None, **unknown: Any
    ) -> list[str]:
        """Takes the method's own options, and returns the names of the rest."""
        # These two cannot change the answer, so code that tries one method after another may pass them to all.
        for name, value in (("jac", jac), ("jac_sparsity", jac_sparsity)):
            if value is not None:
                warnings.warn(f"The following arguments have no effect for a chosen solver: `{name}`.", stacklevel=4)
        return list(unknown)

    def _step_impl(self) -> tuple[bool, str | None]:
        if self._in_step:
            raise RuntimeError("the solver cannot step from inside a step, or after an exception in one")
        self._in_step = True
        reached = self._run.step()
        self._in_step = False
        if reached is None:
            self._count_work()
            return False, self._run.message()
        if self._start_may_move:
            self._warn_if_start_moved()
        self.t, y, self.nfev, self.njev, self.nlu = reached
        self.y = self._system.state(y)
        if self.t == self.t_bound and (note := self._run.note(2 if self._system.is_complex else 1)):
            warnings.warn(note, RuntimeWarning, stacklevel=4)
        return True, None

    def _count_work(self) -> None:
        work = self._run.stats()
        self.nfev, self.njev, self.nlu = work["f_calls"], work["jacobians"], work["factorizations"]

    def _warn_if_start_moved(self) -> None:
        """solve_ivp copies y0 into its result without asking the solver."""
        self._start_may_move = False
        start = self._system.state(self._run.states_at([self.t]))
        moved = np.flatnonzero(abs(start - self.y) > 10 * (self._atol + self._rtol * abs(start)))
        if moved.size > 0:
            warnings.warn(
                f"y0[{moved[0]}] breaks the constraints, so the run starts from {start[moved[0]]:.10g} instead. "
                "Without t_eval, the first column of solve_ivp's result is still y0 as given",
                RuntimeWarning,
                stacklevel=5,
            )

    def _dense_output_impl(self) -> _StepPolynomial:
        if self._in_step or self.status == "failed":
            raise RuntimeError("there is no dense output inside a step, or after one has failed")
        points, _ = _chebyshev(self._run.last_degree())
        inside = np.clip(self.t_old + (self.t - self.t_old) * points[1:-1], *sorted((self.t_old, self.t)))
        self._in_step = True  # it may call fun
        states = self._system.state(self._run.states_at([self.t_old, *inside.tolist(), self.t]))
        self._in_step = False
        self._count_work()
        return _StepPolynomial(self.t_old, self.t, states.reshape(-1, self.n))


class _StiffSolver(_Solver):
    def _add_structure(
        self,
        problem: _core.Problem,
        /,
        jac: Any = None,
        jac_sparsity: Any = None,
        mass: Any = None,
        index: ArrayLike | None = None,
        mass_matrix: Any = None,
        var_index: ArrayLike | None = None,
        **unknown: Any,
    ) -> list[str]:
        if mass is not None and mass_matrix is not None:
            raise TypeError("give mass or mass_matrix, not both")
        if index is not None and var_index is not None:
            raise TypeError("give index or var_index, not both")
        if var_index is not None:
            index = np.where(reals("var_index", var_index) == 0, 1, var_index)
        mass = mass_matrix if mass is None else mass

        self._start_may_move = mass is not None
        if mass is not None:
            self._system.add_mass(problem, mass)
        if index is not None:
            self._system.add_index(problem, index)
        first = None if jac is None else self._system.add_jacobian(problem, jac, self.t)
        if jac_sparsity is not None:
            self._system.add_pattern(problem, "jac_sparsity", jac_sparsity)
        elif issparse(first):
            self._system.add_pattern(problem, "jac", first)
        return list(unknown)


class DormandPrince5(_Solver):
    """Dormand and Prince's explicit method of order 5, for loose tolerances on problems that are not stiff.

    Pass it as `method` to `scipy.integrate.solve_ivp`. Any other option than these is an error.

    Parameters
    ----------
    rtol, atol : float or array_like
        Each step's error is held near ``atol + rtol * abs(y)``; by default 1e-3 and 1e-6. Of several values of
        rtol, the smallest is used. A run that reaches the end of its span gives a RuntimeWarning if a variable
        has changed, but has never risen above its atol.
    first_step, max_step, vectorized
        As for SciPy's methods.
    max_steps : int
        The most steps to take; by default 10**7.
    breakpoints : array_like
        Times at which fun may jump. Steps end there, and each side sees its own fun.
    jac, jac_sparsity
        Not needed. As with SciPy's explicit methods, they bring a warning.
    """

    _method = "dopri5"


class DormandPrince8(_Solver):
    """Dormand and Prince's explicit method of order 8, for tight tolerances on problems that are not stiff.

    Pass it as `method` to `scipy.integrate.solve_ivp`. It has the options of `DormandPrince5`.
    """

    _method = "dopri8"


class RadauIIA(_StiffSolver):
    """The implicit Radau IIA methods of order 5, 9 and 13, for stiff problems and DAEs: M y' = fun(t, y).

    Pass it as `method` to `scipy.integrate.solve_ivp`. It has the options of `DormandPrince5`, and these.

    Parameters
    ----------
    jac : array_like, sparse matrix or callable
        The derivative of fun by y, as for SciPy's Radau. Without it, differences are taken. One that is
        sparse at the start needs no jac_sparsity, and may gain entries later.
    jac_sparsity : array_like or sparse matrix
        Where jac may be nonzero. The band that holds those places is used, or a sparse matrix
        if that is quicker and the package was built with SuiteSparse.
    mass : array_like or sparse matrix
        The constant matrix M, or its diagonal. It may be singular. `mass_matrix` is another name for it.
    index : array_like
        Each variable's index: 1, 2 or 3. In a mechanism, positions have 1, velocities 2 and multipliers 3.
        `var_index` is the same, but there 0 also means 1.
    """

    _method = "radau"


class Automatic(_StiffSolver):
    """`DormandPrince8` while that pays, and `RadauIIA` while the problem is stiff or if it is a DAE.

    Pass it as `method` to `scipy.integrate.solve_ivp`. It has the options of `RadauIIA`.
    """

    _method = "auto"
