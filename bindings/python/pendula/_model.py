"""Equations from text."""

import math
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import reals, request, reworded
from ._results import Event, Solution, Sweep

Settings = Mapping[str, float | str]

_DEFAULT_TOLERANCE = 1e-10
_MOST_RUNS = 10**8
_MOST_THREADS = 1024
_DOUBLE_DIGITS = 16
_MOST_DIGITS = np.finfo(np.longdouble).precision + 1


class EquationError(ValueError):
    """What is wrong with a model's text. `line` and `column` count from 1; the line is 0 for a setting."""

    def __init__(self, message: str, line: int = 0, column: int = 0) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


def _number_type(digits: int | None) -> Any:
    if digits is None:
        return np.float64
    if digits not in range(1, _MOST_DIGITS + 1):
        raise ValueError(
            f"digits must be a whole number from 1 to {_MOST_DIGITS} here, not {digits!r}; "
            "the program has more: pendula run MODEL --digits N"
        )
    return np.float64 if digits <= _DOUBLE_DIGITS else np.longdouble


def _tolerance(digits: int | None) -> float:
    if digits is None:
        return _DEFAULT_TOLERANCE
    return max(10.0**-digits, float(np.finfo(_number_type(digits)).eps))


def _decimals(name: str, values: ArrayLike, number_type: Any) -> NDArray[Any]:
    """Each number as it is written, so that 0.1 is a tenth in every precision."""
    doubles = np.atleast_1d(reals(name, values))
    if doubles.ndim != 1 or doubles.size == 0:
        raise ValueError(f"{name} must be a list of one or more numbers")
    if number_type is np.float64:
        return doubles
    return np.array([number_type(str(value)) for value in np.ravel(values)], number_type)


def _settings(settings: Settings | None) -> list[tuple[str, str]]:
    return [(name, str(value)) for name, value in (settings or {}).items()]


def _runs(
    vary: Mapping[str, ArrayLike] | None, cases: Mapping[str, ArrayLike] | None, number_type: Any
) -> tuple[dict[str, NDArray[Any]], tuple[int, ...]]:
    """Each name's value in each run, and the shape of the grid."""
    given = cases if vary is None else vary
    lists = {name: _decimals(name, given[name], number_type) for name in given} if given is not None else {}
    if not lists or (vary is not None and cases is not None):
        raise ValueError("give either vary or cases, with at least one name")
    for name, values in lists.items():
        if not np.isfinite(values).all():
            raise ValueError(f"{name} has a value that is NaN or infinite")
    lengths = tuple(len(values) for values in lists.values())
    if vary is None:
        if min(lengths) != max(lengths):
            raise ValueError(f"the columns of cases differ in length: {lengths}")
        return lists, lengths[:1]
    if math.prod(lengths) > _MOST_RUNS:
        raise ValueError(f"{math.prod(lengths)} runs are too many to keep; the most is {_MOST_RUNS}")
    return dict(zip(lists, map(np.ravel, np.meshgrid(*lists.values(), indexing="ij")))), lengths


class Model:
    """Equations from the text of a model file. Runs call no Python, and release the GIL.

    Threads may share a Model, and it can be pickled. Raises `EquationError` if the text is wrong.

    Attributes
    ----------
    text : str
    names : list of str
        Each variable and its lower derivatives, as "x" and "x'".
    outputs : list of str
    parameters : dict
    index : int
        The index of a DAE; 0 for an ODE.

    Examples
    --------
    >>> model = Model("k = 1; x' = -k*x; x(0) = 1")
    >>> print(model.solve(at=[1], set={"k": 2})["x"].round(6))
    [0.135335]
    """

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise TypeError("a Model is made from a str; for a file, use Model(Path(name).read_text())")
        self.text = text
        self._equations = _core.Equations(text, [], [])
        self.names = self._equations.names()
        self.outputs = self._equations.outputs()
        self.parameters = self._equations.parameters()
        self.index = self._equations.index()

    def __reduce__(self) -> tuple[type["Model"], tuple[str]]:
        return type(self), (self.text,)

    def __repr__(self) -> str:
        return f"Model({self.text!r})"

    def solve(
        self,
        t_end: float | None = None,
        *,
        at: ArrayLike | None = None,
        set: Settings | None = None,
        method: str = "auto",
        digits: int | None = None,
        rtol: float | None = None,
        atol: ArrayLike | None = None,
        max_step: float | None = None,
        max_steps: int | None = None,
    ) -> Solution:
        """Run from t = 0. Bad arguments raise ValueError; a numerical failure is in the result.

        Parameters
        ----------
        t_end : float
            By default the last time of `at`, or else the model's t_end, or else 10.
        at : array_like
            The times of the rows, in order. By default there is a row after each step.
        set : dict
            Numbers or expressions for parameters and starts, as ``{"k": 2, "x(0)": "pi/2"}``.
        method : {"auto", "dopri5", "dopri8", "radau", "taylor"}
        digits : int
            The digits to which each step is held. Above 16 the run is in longdouble, which has 19 on x86-64.
        rtol, atol : float
            Each step's error is held near ``atol + rtol * abs(y)``. By default rtol is 1e-10 or follows
            `digits`, and so does atol, but it is at most rtol. atol may have one value per variable.
        max_step, max_steps
            The longest step, and the most steps.
        """
        number_type = _number_type(digits)
        rtol = _tolerance(digits) if rtol is None else rtol
        options = request(rtol, min(rtol, _tolerance(digits)) if atol is None else atol, None, max_step, max_steps, ())
        times = np.empty(0, number_type) if at is None else _decimals("at", at, number_type)
        end = times[-1:] if t_end is None else _decimals("t_end", [t_end], number_type)
        equations = _core.Equations(self.text, _settings(set), []) if set else self._equations
        solve: Any = equations.solve if number_type is np.float64 else equations.solve_extended
        run = solve(method, options, end, times)
        if run["status"] == "invalid_input":
            raise ValueError(reworded(run["message"]))

        names = equations.names()  # a setting of 0 can remove a derivative
        t = run["t"]
        y = run["rows"].reshape(len(t), len(names)).T
        outputs = run["outputs"].reshape(len(t), len(self.outputs)).T
        hits = run["hits"].reshape(-1, 1 + len(names))
        return Solution(
            ok=run["ok"],
            status=run["status"],
            message=reworded(run["message"]),
            t=t,
            y=y,
            columns={"t": t, **dict(zip(names, y)), **dict(zip(self.outputs, outputs))},
            t_final=run["t_final"][0],
            y_final=run["y_final"],
            events=[Event(hit[0], line, hit[1:]) for line, hit in zip(run["lines"], hits)],
            stats=run["stats"],
        )

    def sweep(
        self,
        vary: Mapping[str, ArrayLike] | None = None,
        *,
        cases: Mapping[str, ArrayLike] | None = None,
        t_end: float | None = None,
        set: Settings | None = None,
        method: str = "auto",
        digits: int | None = None,
        rtol: float | None = None,
        atol: float | None = None,
        threads: int | None = None,
    ) -> Sweep:
        """Make many runs, across threads and SIMD lanes, and keep how each ends.

        Parameters
        ----------
        vary : dict
            Values for parameters and starts. There is a run for each combination; the last name changes fastest.
        cases : dict or DataFrame
            In place of `vary`: columns of one length, with a run for each row.
        t_end, set, method, digits, rtol, atol
            As for `solve`. But with none of the last three, "auto" and "taylor" hold an ODE's steps to about
            rounding, which costs little across lanes. Above 16 digits there are no lanes.
        threads : int
            By default one on each core. The results do not depend on it.
        """
        number_type = _number_type(digits)
        runs, shape = _runs(vary, cases, number_type)
        if both := runs.keys() & (set or {}).keys():
            raise ValueError(f"{min(both)} is both set and varied")
        if threads is not None and threads not in range(1, _MOST_THREADS + 1):
            raise ValueError(f"threads must be a whole number from 1 to {_MOST_THREADS}")
        equations = _core.Equations(self.text, _settings(set), list(runs))
        names = ["t_final", *equations.names(), *equations.outputs()]
        if len({"status", *names}) <= len(names) or runs.keys() & {"status", "t_final"}:
            raise ValueError("a sweep has its own columns status and t_final; give the model's another name")

        if number_type is np.float64:
            rtol = _tolerance(digits) if rtol is None and digits is not None else rtol
            table = np.stack(list(runs.values()), axis=1).astype(float, order="C", copy=False)
            ends = equations.sweep(table, method, t_end, rtol, atol, threads or 0)
        else:
            options = {"t_end": t_end, "method": method, "digits": digits, "rtol": rtol, "atol": atol}
            ends = self._solve_each(runs, names, set or {}, options, threads)

        status = np.full(math.prod(shape), "success", object)
        status[ends["stopped"]] = "stopped"
        ok, messages = np.ones(len(status), bool), {}
        for number, name, message in ends["failures"]:
            ok[number], status[number], messages[number] = False, name, reworded(message)
        if np.all(status == "invalid_input"):
            raise ValueError(messages[0])
        finals = ends["finals"].reshape(len(status), len(names)).T
        return Sweep(ok, {**runs, "status": status, **dict(zip(names, finals))}, messages, shape)

    def _solve_each(
        self,
        runs: Mapping[str, NDArray[Any]],
        names: list[str],
        settings: Settings,
        options: dict[str, Any],
        threads: int | None,
    ) -> dict[str, Any]:
        """What the library's sweep gives, in a precision that it lacks."""

        def end_of(*values: float) -> tuple[bool, str, str, list[float]]:
            try:
                s = self.solve(set={**settings, **dict(zip(runs, values))}, **options)
            except ValueError as error:
                return False, "invalid_input", str(error), [0] + [np.nan] * (len(names) - 1)
            final = {name: column[-1] for name, column in s.columns.items() if len(column) > 0}
            final.update(zip(s.columns, [s.t_final, *s.y_final]), t_final=s.t_final)
            return s.ok, s.status, s.message, [final.get(name, np.nan) for name in names]

        with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
            ends = list(pool.map(end_of, *runs.values()))
        return {
            "finals": np.array([final for *_, final in ends]),
            "stopped": [k for k, (_, status, *_) in enumerate(ends) if status == "stopped"],
            "failures": [(k, status, message) for k, (ok, status, message, _) in enumerate(ends) if not ok],
        }
