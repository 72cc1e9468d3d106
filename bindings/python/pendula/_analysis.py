"""The inverse questions about a Model: fits, sensitivities and equilibria."""

import math
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import reals
from ._results import _column

Settings = Mapping[str, float | str]
Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Fit:
    """The result of `Model.fit`. Look at `ok`, and then at `fits` and `undetermined`.

    Attributes
    ----------
    ok, status, message
        Whether the search converged; the status's name; and for a failure the cause and what to try.
    parameters, standard_errors : dict
        By free name. ``model.solve(set=fit.parameters)`` runs the fitted model.
    sum_of_squares : float
        Of the residuals, each over its sigma.
    undetermined : list of str
        The names that the data cannot tell apart, or say next to nothing of.
    fits : bool
        False if the residuals show that the model does not fit.
    exact : bool
        Whether the sensitivities came from the expressions, and not from differences.
    notes : list of str
    correlations : (free, free) ndarray
    fitted, residuals : dict
        For each column, at the data's times: the model, and the data less the model.
    runs : int
    """

    ok: bool
    status: str
    message: str
    parameters: dict[str, float]
    standard_errors: dict[str, float]
    sum_of_squares: float
    undetermined: list[str]
    fits: bool
    exact: bool
    notes: list[str]
    correlations: Floats = field(repr=False)
    fitted: dict[str, Floats] = field(repr=False)
    residuals: dict[str, Floats] = field(repr=False)
    runs: int = field(repr=False)


@dataclass(frozen=True, eq=False)
class Sensitivities:
    """The result of `Model.sensitivities`. ``s["x", "k"]`` is dx/dk at each of `t`, and ``s["x"]`` is x itself.

    After a failure all are NaN. `exact` is False if they are from differences.
    """

    ok: bool
    status: str
    message: str
    exact: bool
    t: Floats = field(repr=False)
    columns: dict[str, Floats] = field(repr=False)
    by: dict[str, dict[str, Floats]] = field(repr=False)

    def __getitem__(self, key: str | tuple[str, str]) -> Floats:
        return _column(self.columns, key) if isinstance(key, str) else _column(self.by[key[1]], key[0])


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """A point at which a model rests.

    Attributes
    ----------
    state : dict
    eigenvalues : complex ndarray
        Of the Jacobian, by falling real part.
    kind : {"stable", "unstable", "saddle", "undecided"}
    shape : {"node", "spiral", "centre", None}
        Only with two variables, and not for a saddle.
    isolated : bool
        False for one of a whole curve or region of equilibria.
    """

    state: dict[str, float]
    eigenvalues: NDArray[np.complex128]
    kind: str
    shape: str | None
    isolated: bool


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _series(name: str, values: ArrayLike) -> Floats:
    """None and a masked entry are gaps, as NaN is."""
    if isinstance(values, np.ma.MaskedArray):
        values = np.ma.array(values, dtype=float).filled(math.nan)  # type: ignore[no-untyped-call]
    elif (objects := np.asarray(values)).dtype.kind == "O" and objects.ndim == 1:
        values = [math.nan if value is None else value for value in objects]
    series = np.atleast_1d(reals(name, values))
    if series.ndim != 1:
        raise ValueError(f"{name} must be a list of numbers, not of the shape {series.shape}")
    return series


def _range(name: str, ends: Iterable[float | None]) -> tuple[str, float, float]:
    pair = list(ends)
    if len(pair) != 2:
        raise ValueError(f"the range of {name} must be a pair (low, high)")
    return name, -math.inf if pair[0] is None else float(pair[0]), math.inf if pair[1] is None else float(pair[1])


def _warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, RuntimeWarning, stacklevel=3)


class Analyses:
    """The methods of a Model that ask inverse questions. Bad arguments raise ValueError."""

    def _with(self, settings: Settings | None) -> _core.Equations:
        raise NotImplementedError

    def fit(
        self,
        columns: Any,
        free: str | Iterable[str],
        *,
        sigma: Mapping[str, ArrayLike] | None = None,
        bounds: Mapping[str, tuple[float | None, float | None]] | None = None,
        set: Settings | None = None,
    ) -> Fit:
        """Find the parameters and starts that match measurements best, as `pendula fit` does.

        Parameters
        ----------
        columns : dict, DataFrame or structured array
            "t", and some variables or outputs. Times may repeat and be in any order, and NaN is a gap. Columns with
            other names are left out, with a warning.
        free : list of str
            Parameters, and starts such as "x(0)". The model's values are the guesses.
        sigma : dict
            For a column, what divides its residuals: a number, or one for each row.
        bounds : dict
            For a free name, a pair (low, high). None leaves an end open.
        set : dict
            Other guesses and fixed values, as for `solve`.

        Examples
        --------
        >>> from pendula import Model
        >>> fit = Model("v = 1; x' = v; x(0) = 0").fit({"t": [1, 2], "x": [3, 6]}, free=["v"])
        >>> round(fit.parameters["v"], 9)
        3.0
        """
        equations, names = self._with(set), _names(free)
        sigma, bounds = sigma or {}, bounds or {}
        given = list(getattr(getattr(columns, "dtype", None), "names", None) or columns.keys())
        known = equations.names() + equations.outputs()
        used = [name for name in given if name in known]
        if "t" not in given or not used:
            raise ValueError(f"columns needs t and one of {', '.join(known)}, but has {', '.join(map(str, given))}")
        for argument, keys, allowed in (("sigma", sigma, used), ("bounds", bounds, names)):
            if strays := [key for key in keys if key not in allowed]:
                raise ValueError(f"{argument} names {strays[0]}, which is not among {', '.join(allowed)}")
        if unused := [str(name) for name in given if name != "t" and name not in used]:
            _warn([f"left out {', '.join(unused)}, for which the model has no variable or output"])
        found = _core.fit(
            equations,
            _series("t", columns["t"]),
            [(name, _series(name, columns[name]), _series(f"the sigma of {name}", sigma.get(name, 1))) for name in used],
            [_range(name, bounds.get(name, (None, None))) for name in names],
        )
        _warn(found["notes"])
        parameters = found.pop("parameters")
        return Fit(
            parameters={name: value for name, value, _, _ in parameters},
            standard_errors={name: error for name, _, error, _ in parameters},
            undetermined=[name for name, _, _, is_undetermined in parameters if is_undetermined],
            fitted=dict(zip(used, found.pop("fitted"))),
            residuals=dict(zip(used, found.pop("residuals"))),
            **found,
        )

    def sensitivities(self, to: str | Iterable[str], at: ArrayLike, *, set: Settings | None = None) -> Sensitivities:
        """The derivatives of the variables and outputs by the parameters and starts `to`, at the times `at`."""
        names, t = _names(to), _series("at", at)
        found = _core.sensitivities(self._with(set), names, t.tolist())
        _warn(filter(None, [found["note"]]))
        by = {name: dict(zip(found["columns"], table.T)) for name, table in zip(names, found["by"])}
        values = dict(zip(found["columns"], found["values"].T))
        return Sensitivities(found["ok"], found["status"], found["message"], not found["note"], t, values, by)

    def equilibria(self, box: Mapping[str, tuple[float, float]], *, set: Settings | None = None) -> list[Equilibrium]:
        """The rest points that a search finds in a box, as `pendula equilibria` does. There may be others.

        `box` has a pair (low, high) for each variable, but rates such as "x'" need none.
        """
        equations = self._with(set)
        points, notes = _core.equilibria(equations, [_range(name, ends) for name, ends in box.items()])
        _warn(notes)
        return [
            Equilibrium(dict(zip(equations.names(), y)), np.array(z, complex), kind, None if shape == "none" else shape, alone)
            for y, z, kind, shape, alone in points
        ]
