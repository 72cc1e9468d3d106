"""Equations from text."""

import math
import os
import re
import warnings
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._analysis import Analyses, Settings
from ._arguments import reals, request
from ._results import Event, HorizonWarning, Solution, Sweep

_MOST_RUNS = 10**8
_MOST_THREADS = 1024
_MOST_CURVE_NUMBERS = 1e9
_DOUBLE_DIGITS = 16
_EXTENDED_DIGITS = np.finfo(np.longdouble).precision + 1


class EquationError(ValueError):
    """What is wrong with a model's text. `line` and `column` count from 1; the line is 0 for a setting."""

    def __init__(self, message: str, line: int = 0, column: int = 0) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


def _number_type(digits: int | str | None) -> Any:
    if digits is None or digits == "auto":
        return np.float64
    if isinstance(digits, str) or digits not in range(1, 2**31):
        raise ValueError(f'digits must be a whole number from 1, or "auto", not {digits!r}')
    return np.float64 if digits <= _DOUBLE_DIGITS else np.longdouble


def _tolerance(rtol: float | None, digits: int | str | None) -> float | None:
    """Up to longdouble's, digits say how closely each step is held."""
    if rtol is not None or digits is None or isinstance(digits, str) or digits > _EXTENDED_DIGITS:
        return rtol
    return max(10.0**-digits, float(np.finfo(_number_type(digits)).eps))


def _is_by_digits(digits: int | str | None, rtol: float | None, atol: ArrayLike | None) -> bool:
    """Whether the digits are the only tolerance that was given, and so the one that advice must name."""
    return rtol is None and atol is None and _tolerance(None, digits) is not None


def _decimals(name: str, values: ArrayLike, number_type: Any) -> NDArray[Any]:
    """Each number as it is written, so that 0.1 is a tenth in every precision."""
    doubles = np.atleast_1d(reals(name, values))
    if doubles.ndim != 1 or doubles.size == 0:
        raise ValueError(f"{name} must be a list of one or more numbers")
    if number_type is np.float64:
        return doubles
    return np.array([number_type(str(value)) for value in np.ravel(values)], number_type)


def _times(name: str, values: ArrayLike, number_type: Any) -> list[float | str]:
    times = _decimals(name, values, number_type)
    return list(times.tolist()) if number_type is np.float64 else [str(t) if np.isfinite(t) else float(t) for t in times]


def _is_path(text: str) -> bool:
    return os.path.isfile(text) or re.fullmatch(r"[^=#%\n]*\.(ode|txt)", text.strip(), re.IGNORECASE) is not None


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


class Model(Analyses):
    """Equations from the text of a model file. Runs call no Python, and release the GIL.

    Threads may share a Model, and it can be pickled. Raises `EquationError` if the text is wrong.

    The files of its `data` statements are read once, from `folder`.

    Attributes
    ----------
    text : str
    names : list of str
        Each variable and its lower derivatives, as "x" and "x'".
    outputs : list of str
    parameters : dict
    index : int
        The index of a DAE; 0 for an ODE.
    t0, y0, t_end
        The start's time and values, in the order of `names`, and the end of a run unless it is given.

    Examples
    --------
    >>> model = Model("k = 1; x' = -k*x; x(0) = 1")
    >>> print(model.solve(at=[1], set={"k": 2})["x"].round(6))
    [0.135335]
    """

    def __init__(self, text: str, folder: str | os.PathLike[str] = ".") -> None:
        if not isinstance(text, str):
            raise TypeError("a Model is made from a str; for a file, use Model.load(name)")
        try:
            paths = _core.Equations.data_files(text)
            self.__setstate__({"text": text, "_files": {path: Path(folder, path).read_bytes() for path in paths}})
        except EquationError:
            if not _is_path(text):
                raise
            raise EquationError(f"{text!r} is a path, not a model's text; use Model.load({text!r})", 1, 1) from None

    def __getstate__(self) -> dict[str, Any]:
        return {"text": self.text, "_files": self._files}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.text: str = state["text"]
        self._files: dict[str, bytes] = state["_files"]
        self._equations = _core.Equations(self.text, [], [], self._files)
        self.names = self._equations.names()
        self.outputs = self._equations.outputs()
        self.parameters = self._equations.parameters()
        self.index = self._equations.index()
        self._problem = self._equations.problem()
        self.y0 = np.array(self._problem.y0)
        self.t0 = self._problem.t0
        self.t_end = self._problem.t_end

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        """The model in a file of UTF-8."""
        text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
        if "\0" in text:
            raise EquationError(f"{os.fspath(path)!r} is not plain text; save it as UTF-8")
        # A subclass may take the text alone.
        return cls(text, Path(path).parent) if _core.Equations.data_files(text) else cls(text)

    def __repr__(self) -> str:
        return f"Model({self.text!r})"

    def _with(self, settings: Settings | None) -> _core.Equations:
        return _core.Equations(self.text, _settings(settings), [], self._files) if settings else self._equations

    def f(self, t: float, y: ArrayLike) -> NDArray[np.float64]:
        """The derivative of y, whose entries are those of `names`. For a DAE it is the right side of M y' = f."""
        return self._problem.f(t, self._state(y))

    def jacobian(self, t: float, y: ArrayLike) -> NDArray[np.float64]:
        """The derivative of `f` by y, from the expressions."""
        return self._equations.jacobian(t, self._state(y))

    def _state(self, y: ArrayLike) -> NDArray[np.float64]:
        state = np.atleast_1d(reals("y", y))
        if state.shape != self.y0.shape:
            raise ValueError(f"y must have the model's {len(self.y0)} values, not the shape {state.shape}")
        return state

    def solve(
        self,
        t_end: float | None = None,
        *,
        at: ArrayLike | None = None,
        set: Settings | None = None,
        method: str = "auto",
        digits: int | Literal["auto"] | None = None,
        rtol: float | None = None,
        atol: ArrayLike | None = None,
        max_step: float | None = None,
        max_steps: int | None = None,
        horizon: bool = True,
        budget: float | None = None,
    ) -> Solution:
        """Run from t = 0, as `pendula run` does. Bad arguments raise ValueError; a failure is in the result.

        Parameters
        ----------
        t_end : float
            By default the last time of `at`, or else the model's t_end, or else t0 + 10.
        at : array_like
            The times of the rows, in order. By default there is a row after each step.
        set : dict
            Numbers or expressions for parameters and starts, as ``{"k": 2, "x(0)": "pi/2"}``.
        method : {"auto", "dopri5", "dopri8", "radau", "taylor"}
        digits : int or "auto"
            The digits to which each step is held, or as many as make the run true to its end. A number above 16
            gives arrays of longdouble. Up to the digits of that type, 19 on x86-64, it is a tolerance: rtol is
            ``10**-digits`` unless given. More digits, and "auto", are the program's --digits, and need MPFR.
        rtol, atol : float
            Each step's error is held near ``atol + rtol * abs(y)``; atol may have one value per variable. With
            neither, the steps are right to rounding, or to 1e-10 if the model is stiff.
        max_step, max_steps
            The longest step, and the most steps.
        horizon : bool
            Whether a second run finds how long this one is true. Going past that time brings a `HorizonWarning`.
        budget : float
            The seconds that ``digits="auto"`` may take.
        """
        solution, note, doubt = self._solve(
            t_end, at, set, method, digits, rtol, atol, max_step, max_steps, horizon=horizon, budget=budget
        )
        if note:
            warnings.warn(note, RuntimeWarning, stacklevel=2)
        if solution.ok and doubt:
            warnings.warn(doubt, HorizonWarning, stacklevel=2)
        return solution

    def _solve(
        self,
        t_end: float | None,
        at: ArrayLike | None,
        set: Settings | None,
        method: str,
        digits: int | Literal["auto"] | None,
        rtol: float | None,
        atol: ArrayLike | None,
        max_step: float | None = None,
        max_steps: int | None = None,
        horizon: bool = False,
        budget: float | None = None,
    ) -> tuple[Solution, str, str]:
        """With the library's note on the run, and its doubt if the run passed its horizon."""
        number_type = _number_type(digits)
        asked = request(method, _tolerance(rtol, digits), atol, None, max_step, max_steps)
        asked.find_horizon, asked.find_digits = bool(horizon), digits == "auto"
        if asked.find_digits and not horizon:
            raise ValueError('digits="auto" goes by the horizon; drop horizon=False')
        if budget is not None:
            if not (asked.find_digits and budget >= 0):
                raise ValueError('budget is a number of seconds for digits="auto"')
            asked.budget = budget
        if digits is not None and digits != "auto":
            asked.digits = max(int(digits), _DOUBLE_DIGITS)
        if at is not None:
            asked.save_at(_times("at", at, number_type))
        if t_end is not None:
            asked.end_at(*_times("t_end", [t_end], number_type))
        equations = self._with(set)
        solve = equations.solve if number_type is np.float64 else equations.solve_extended
        run = solve(asked, _is_by_digits(digits, rtol, atol))
        if run["status"] == "invalid_input":
            raise ValueError(run["message"])

        names = equations.names()  # a setting of 0 can remove a derivative
        table = run["rows"].reshape(-1, 1 + len(names) + len(self.outputs)).T
        hits = run["hits"].reshape(-1, 1 + len(names))
        solution = Solution(
            t=table[0],
            y=table[1 : 1 + len(names)],
            columns=dict(zip(["t", *names, *self.outputs], table)),
            t_final=run["last"][0],
            y_final=run["last"][1 : 1 + len(names)],
            events=[Event(hit[0], line, hit[1:]) for line, hit in zip(run["lines"], hits)],
            variable=run["variable"] or None,
            line=run["line"] or None,
            **{key: run[key] for key in ("ok", "status", "message", "stats", "horizon", "method", "remedy", "solved")},
        )
        return solution, run["note"], run["doubt"]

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
        at: ArrayLike | None = None,
    ) -> Sweep:
        """Make many runs, across threads and SIMD lanes, and keep how each ends.

        Parameters
        ----------
        vary : dict
            Values for parameters and starts. There is a run for each combination; the last name changes fastest.
        cases : dict or DataFrame
            In place of `vary`: columns of one length, with a run for each row.
        t_end, set, method, digits, rtol, atol
            As for `solve`, but no horizon is found. Above 16 digits there are no lanes.
        threads : int
            By default one on each core. The results do not depend on it.
        at : array_like
            Times, in order, at which every run's curves are kept. The last is the default t_end.
        """
        if isinstance(digits, str):
            raise ValueError("a sweep finds no horizon, so its digits must be a whole number")
        number_type = _number_type(digits)
        runs, shape = _runs(vary, cases, number_type)
        if both := runs.keys() & (set or {}).keys():
            raise ValueError(f"{min(both)} is both set and varied")
        if threads is not None and threads not in range(1, _MOST_THREADS + 1):
            raise ValueError(f"threads must be a whole number from 1 to {_MOST_THREADS}")
        equations = _core.Equations(self.text, _settings(set), list(runs), self._files)
        names = ["t_final", *equations.names(), *equations.outputs()]
        if len({"status", *names}) <= len(names) or runs.keys() & {"status", "t_final"}:
            raise ValueError("a sweep has its own columns status and t_final; give the model's another name")

        times = [] if at is None else _times("at", at, number_type)
        if at is not None and not times:
            raise ValueError("at has no times")
        if (size := math.prod(shape) * len(times) * len(names)) > _MOST_CURVE_NUMBERS:
            raise ValueError(f"the curves would hold {size:.3g} numbers, past the limit of {_MOST_CURVE_NUMBERS:g}")
        t = np.array(times, number_type)
        if t_end is not None and len(t) > 0 and (t[-1] > t_end if t_end >= self.t0 else t[-1] < t_end):
            raise ValueError(f"at has t = {t[-1]}, which is past t_end")

        if number_type is np.float64:
            table = np.stack(list(runs.values()), axis=1).astype(float, order="C", copy=False)
            by_digits = _is_by_digits(digits, rtol, atol)
            rtol = _tolerance(rtol, digits)
            ends = equations.sweep(table, method, t_end, rtol, atol, by_digits, threads or 0, times)
        else:
            options = {"t_end": t_end, "method": method, "digits": digits, "rtol": rtol, "atol": atol}
            ends = self._solve_each(runs, names, t, set or {}, options, threads)

        status = np.full(math.prod(shape), "success", object)
        status[ends["stopped"]] = "stopped"
        ok, messages = np.ones(len(status), bool), {}
        for number, name, message in ends["failures"]:
            ok[number], status[number], messages[number] = False, name, message
        if np.all(status == "invalid_input"):
            raise ValueError(messages[0])
        if notes := ends["notes"]:
            number, note = notes[0]
            others = f" (one of {len(notes)} runs with a note)" if len(notes) > 1 else ""
            warnings.warn(f"run {number}{others}: {note}", RuntimeWarning, stacklevel=2)
        finals = ends["finals"].reshape(len(status), len(names)).T
        rows = np.moveaxis(ends["rows"].reshape(len(status), len(t), len(names)), 2, 0)
        curves = dict(zip(names[1:], rows[1:])) if len(t) > 0 else {}
        return Sweep(ok, {**runs, "status": status, **dict(zip(names, finals))}, messages, shape, t, curves)

    def _solve_each(
        self,
        runs: Mapping[str, NDArray[Any]],
        names: list[str],
        at: NDArray[Any],
        settings: Settings,
        options: dict[str, Any],
        threads: int | None,
    ) -> dict[str, Any]:
        """What the library's sweep gives, in a precision that it lacks."""

        def end_of(*values: float) -> tuple[bool, str, str, str, list[float]]:
            try:
                s, note, _ = self._solve(at=None, set={**settings, **dict(zip(runs, values))}, **options)
            except ValueError as error:
                return False, "invalid_input", str(error), "", [0] + [np.nan] * (len(names) - 1)
            final = {name: column[-1] for name, column in s.columns.items() if len(column) > 0}
            final.update(zip(s.columns, [s.t_final, *s.y_final]), t_final=s.t_final)
            return s.ok, s.status, s.message, note, [final.get(name, np.nan) for name in names]

        def rows_of(end: float, *values: float) -> NDArray[Any]:
            rows = np.full((len(at), len(names)), np.nan, at.dtype)
            reached = at[(at <= end) if end >= self.t0 else (at >= end)]
            if len(reached) > 0:
                s, *_ = self._solve(at=reached, set={**settings, **dict(zip(runs, values))}, **options)
                rows[: len(s.t)] = np.transpose([s.columns.get(name, np.nan * s.t) for name in ["t", *names[1:]]])
            return rows

        if len(at) > 0 and options["t_end"] is None and "t_end" not in runs:
            options = {**options, "t_end": at[-1]}
        with ThreadPoolExecutor(threads or _core.usable_cores()) as pool:
            ends = list(pool.map(end_of, *runs.values()))
            # With rows at given times, a run has none at its end for the final outputs. So it is made twice.
            reached = [np.nan if status == "invalid_input" else final[0] for _, status, *_, final in ends]
            rows = list(pool.map(rows_of, reached, *runs.values()))
        return {
            "rows": np.array(rows),
            "finals": np.array([final for *_, final in ends]),
            "stopped": [k for k, (_, status, *_) in enumerate(ends) if status == "stopped"],
            "failures": [(k, status, message) for k, (ok, status, message, *_) in enumerate(ends) if not ok],
            "notes": [(k, note) for k, (*_, note, _) in enumerate(ends) if note],
        }
