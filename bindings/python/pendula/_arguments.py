"""What the solvers' arguments have in common."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

# The library's messages name its own arguments.
_PYTHON_WORDS = {
    "problem.index": "index",
    "problem.jacobian": "jac",
    "problem.band": "the band of jac_sparsity",
    "save_at": "at",
    "an event with stop_after": "a when statement that stops it",
}


def reworded(message: str) -> str:
    for theirs, ours in _PYTHON_WORDS.items():
        message = message.replace(theirs, ours)
    return message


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
    rtol: float,
    atol: ArrayLike,
    first_step: float | None,
    max_step: float | None,
    max_steps: int | None,
    breakpoints: ArrayLike,
) -> _core.Request:
    if max_steps is not None:
        if not (1 <= max_steps < 2**63 and max_steps == int(max_steps)):
            raise ValueError("max_steps must be a whole number, at least 1")
        max_steps = int(max_steps)
    return _core.Request(
        float(rtol),
        reals("atol", atol).ravel().tolist(),
        None if first_step is None else float(first_step),
        None if max_step is None else float(max_step),
        max_steps,
        reals("breakpoints", breakpoints).ravel().tolist(),
    )
