"""What the solvers' arguments have in common."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core


def numbers(name: str, value: Any) -> NDArray[Any]:
    """A dense array of numbers. NumPy alone would take None for NaN, and "1" for 1."""
    array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    if array.dtype.kind in "biufc":
        return array
    if array.dtype.kind == "O" and all(hasattr(entry, "__float__") for entry in array.flat):
        return array.astype(float)
    raise TypeError(f"{name} must hold numbers, not {value!r:.60}")


def reals(name: str, value: Any) -> NDArray[np.float64]:
    array = numbers(name, value)
    if array.dtype.kind == "c":
        raise TypeError(f"{name} must be real")
    return array.astype(float, order="C", copy=False)


def request(
    method: str,
    rtol: float | None,
    atol: ArrayLike | None,
    first_step: float | None,
    max_step: float | None,
    max_steps: int | None,
) -> _core.Request:
    asked = _core.Request(method)
    if max_steps is not None:
        if not (1 <= max_steps < 2**63 and max_steps == int(max_steps)):
            raise ValueError("max_steps must be a whole number, at least 1")
        asked.max_steps = int(max_steps)
    if atol is not None:
        asked.atol = reals("atol", atol).ravel().tolist()
    asked.rtol, asked.first_step, asked.max_step = (
        None if value is None else float(value) for value in (rtol, first_step, max_step)
    )
    return asked
