"""The three LU routines. None of them changes its arguments."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import numbers

_WRONG_SHAPE = 1


def _working_type(*arrays: NDArray[Any]) -> np.dtype[Any]:
    common = np.result_type(*(array.dtype if array.dtype.kind in "fc" else np.dtype(float) for array in arrays))
    if common.kind == "f":
        return np.promote_types(common, np.float32)
    if common.itemsize > np.dtype(complex).itemsize:
        raise TypeError(f"{common} is not supported; convert to complex128")
    return np.dtype(complex)


def _operands(LU: ArrayLike, right: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    """The factors, and a copy of the right-hand sides, in one number type and column by column."""
    factors, sides = numbers("LU", LU), numbers("the right-hand side", right)
    dtype = _working_type(factors, sides)
    return np.require(factors, dtype, ["F", "A"]), np.array(sides, dtype, order="F")


def _columns(sides: NDArray[Any]) -> NDArray[Any]:
    return sides[:, np.newaxis] if sides.ndim == 1 else sides


def LUfac(A: ArrayLike) -> tuple[NDArray[Any], NDArray[np.intp], int]:
    """Factor PA = LU by Gaussian elimination with partial pivoting.

    Parameters
    ----------
    A : (n, n) array_like
        float32, float64 and longdouble are kept. Integers become float64, and complex numbers complex128.

    Returns
    -------
    LU : (n, n) ndarray
        U on and above the diagonal, and the multipliers of L below it.
    p : (n,) ndarray
        The swap record: step k swapped rows k and p[k], counted from 0.
    iflag : int
        0 when done, even if A is singular; 1 if A is not square; -1 if A holds NaN or infinity, or the
        elimination overflowed.
    """
    matrix = numbers("A", A)
    LU = np.array(matrix, _working_type(matrix), order="F")
    if LU.ndim != 2 or LU.shape[0] != LU.shape[1]:
        return LU, np.empty(0, np.intp), _WRONG_SHAPE
    p = np.empty(len(LU), np.intp)
    return LU, p, _core.LUfac(LU, p.view(np.uintp))


def Lsolve(LU: ArrayLike, p: ArrayLike, b: ArrayLike) -> tuple[NDArray[Any], int]:
    """Solve L c = P b by forward substitution.

    Parameters
    ----------
    LU, p : array_like
        From `LUfac`.
    b : (n,) or (n, m) array_like
        A right-hand side, or one in each column.

    Returns
    -------
    c : ndarray
        Of b's shape.
    iflag : int
        0 when done; 1 if a shape is wrong or p is no swap record; -1 if b or c holds NaN or infinity.
    """
    factors, c = _operands(LU, b)
    swaps = numbers("p", p)
    is_rows = swaps.ndim == 1 and np.all((swaps >= 0) & (swaps < swaps.size)) and not np.any(swaps % 1)
    if factors.ndim != 2 or c.ndim not in (1, 2) or not is_rows:
        return c, _WRONG_SHAPE
    return c, _core.Lsolve(factors, swaps.astype(np.uintp), _columns(c))


def Usolve(LU: ArrayLike, c: ArrayLike) -> tuple[NDArray[Any], int]:
    """Solve U x = c by back substitution.

    Parameters
    ----------
    LU : (n, n) array_like
        From `LUfac`.
    c : (n,) or (n, m) array_like
        From `Lsolve`.

    Returns
    -------
    x : ndarray
        Of c's shape. It is the solution only if iflag is 0.
    iflag : int
        0 when done; 1 if a shape is wrong; -1 if c, x or U's diagonal holds NaN or infinity; j + 1 if U's
        diagonal has an exact zero in row j, counted from 1. Of several zeros, the last is reported.
    """
    factors, x = _operands(LU, c)
    if factors.ndim != 2 or x.ndim not in (1, 2):
        return x, _WRONG_SHAPE
    return x, _core.Usolve(factors, _columns(x))
