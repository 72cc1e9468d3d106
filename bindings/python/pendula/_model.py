"""Equations from text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import reals, request, reworded

Settings = Mapping[str, float | str]

_DEFAULT_TOLERANCE = 1e-10
_DOUBLE_DIGITS = 16
_MOST_DIGITS = np.finfo(np.longdouble).precision + 1


class EquationError(ValueError):
    """What is wrong with a model's text. `line` and `column` count from 1; the line is 0 for a setting."""

    def __init__(self, message: str, line: int = 0, column: int = 0) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


@dataclass(frozen=True, eq=False)
class Event:
    """A firing of the `when` statement on a line, with the state before its action."""

    t: float
    line: int
    y: NDArray[Any]


@dataclass(frozen=True, eq=False)
class Solution:
    """A run of a `Model`. After a failure it holds the path so far, so look at `ok`.

    Attributes
    ----------
    ok, status, message
        Whether the run reached its end or was stopped by an event; the status's name; and for a failure the
        cause, the time and what to try.
    t : (rows,) ndarray
    y : (variables, rows) ndarray
        Laid out as by solve_ivp. ``solution["x"]`` is one variable or output, by name.
    columns : dict
        The time, the variables and the outputs by name, as `pandas.DataFrame` takes them.
    t_final, y_final
        Where the run ended, whether or not there is a row.
    events : list of Event
    stats : dict
        The counts accepted, rejected, f_calls, jacobians and factorizations.
    """

    ok: bool
    status: str
    message: str
    t: NDArray[Any] = field(repr=False)
    y: NDArray[Any] = field(repr=False)
    columns: dict[str, NDArray[Any]] = field(repr=False)
    t_final: float
    y_final: NDArray[Any]
    events: list[Event] = field(repr=False)
    stats: dict[str, int] = field(repr=False)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return _column(self.columns, name)


def _column(columns: Mapping[str, NDArray[Any]], name: str) -> NDArray[Any]:
    if name not in columns:
        raise KeyError(f"there is no column {name!r}, only {', '.join(columns)}")
    return columns[name]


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
        self._equations = _core.Equations(text, [])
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
        equations = _core.Equations(self.text, _settings(set)) if set else self._equations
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
