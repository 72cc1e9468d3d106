"""What a Model's runs give."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


class HorizonWarning(RuntimeWarning):
    """A run went on past its horizon, so its later rows may be wrong."""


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
    horizon : float
        An estimate of the time up to which the variables are right to 0.001. NaN with ``horizon=False``.
    method : str
        The method, its tolerances and the precision, in words.
    variable, line, remedy
        Of a failure: the variable and the line of the text that it concerns, or None; and the kind of its cure.
    solved : dict
        The unknowns of a boundary value problem. They need not be its only solution.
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
    horizon: float = float("nan")
    method: str = ""
    variable: str | None = field(default=None, repr=False)
    line: int | None = field(default=None, repr=False)
    remedy: str = field(default="none", repr=False)
    solved: dict[str, float] = field(default_factory=dict)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return _column(self.columns, name)


@dataclass(frozen=True, eq=False)
class Sweep:
    """How each run of a sweep ended. ``sweep["x"]`` is one column, with an entry for each run.

    Attributes
    ----------
    ok : ndarray of bool
        For each run. One that failed has the state at which it ended, so look here first.
    columns : dict
        The varied values, status, t_final, and the final variables and outputs, as `pandas.DataFrame` takes them.
    messages : dict
        For each run that failed, by its number: the cause, the time and what to try.
    shape : tuple
        Of the grid, for ``sweep["x"].reshape(sweep.shape)``.
    t, curves
        The times of `at`, and for each variable and output an array of (runs, times), with NaN after a run's end.
    """

    ok: NDArray[np.bool_]
    columns: dict[str, NDArray[Any]]
    messages: dict[int, str] = field(repr=False)
    shape: tuple[int, ...]
    t: NDArray[Any] = field(default_factory=lambda: np.empty(0), repr=False)
    curves: dict[str, NDArray[Any]] = field(default_factory=dict, repr=False)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return _column(self.columns, name)


def _column(columns: Mapping[str, NDArray[Any]], name: str) -> NDArray[Any]:
    if name not in columns:
        raise KeyError(f"there is no column {name!r}, only {', '.join(columns)}")
    return columns[name]
