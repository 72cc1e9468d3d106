from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

from pendula import Lsolve, LUfac, Usolve

A = np.array([[1, 2, 3], [4, 5, 6], [7, 8, 10]])
X = np.array([1, -2, 3])


def solve(matrix, b):
    LU, p, factored = LUfac(matrix)
    c, forward = Lsolve(LU, p, b)
    x, back = Usolve(LU, c)
    assert (factored, forward, back) == (0, 0, 0)
    return x


@pytest.mark.parametrize("n", [1, 2, 7, 150])
def test_factors_are_lapacks(n):
    matrix = np.random.default_rng(n).standard_normal((n, n))
    LU, p, _ = LUfac(matrix)
    expected, swaps = scipy.linalg.lu_factor(matrix)
    assert_array_equal(p, swaps)
    assert_allclose(LU, expected, atol=1e-11)


@pytest.mark.parametrize(
    "given, kept",
    [("i1", "f8"), ("u8", "f8"), ("f2", "f4"), ("f4", "f4"), (">f8", "f8"), ("g", "g"), ("c8", "c16"), ("c16", "c16")],
)
def test_number_types(given, kept):
    x = solve(A.astype(given), (A @ [1, 2, 3]).astype(given))
    assert x.dtype == kept
    assert_allclose(x, [1, 2, 3], atol=500 * np.finfo(kept).eps, rtol=0)


def test_layouts_and_lists():
    unaligned = np.zeros(73, "u1")[1:].view(float).reshape(3, 3)
    unaligned[:] = A
    fractions = [[Fraction(int(entry)) for entry in row] for row in A]
    strided = np.kron(A, np.ones((2, 3)))[::2, ::3]
    reversed_twice = A[::-1, ::-1].astype(float)[::-1, ::-1]
    for matrix in A.tolist(), np.asfortranarray(A), strided, reversed_twice, unaligned, fractions, scipy.sparse.csr_matrix(A):
        assert_allclose(solve(matrix, (A @ X).tolist()), X)


def test_arguments_are_unchanged():
    matrix, b = np.array(A, float, order="F"), np.ones(3)
    LU, p, _ = LUfac(matrix)
    LU.flags.writeable = False
    Lsolve(LU, p, b)
    Usolve(LU, b)
    assert_array_equal(matrix, A)
    assert_array_equal(b, 1)


def test_several_and_complex_right_hand_sides():
    both = np.column_stack([X, 1j * X + 1])
    assert_allclose(solve(A, A @ both), both)
    assert solve(np.empty((0, 0)), []).shape == (0,)


def test_flags():
    LU, p, _ = LUfac(A)
    assert [LUfac(wrong)[2] for wrong in (np.ones((2, 3)), [1, 2], np.ones((2, 2, 2)))] == [1, 1, 1]
    assert LUfac([[1, np.nan], [0, 1]])[2] == -1
    for swaps in [0, 1], [0, 0, 2], [3, 3, 3], [-1, 1, 2], [0.5, 1, 2], [np.nan, 1, 2]:
        assert Lsolve(LU, swaps, X)[1] == 1
    assert Lsolve(LU, p, [1, 2])[1] == Usolve(LU, [1, 2])[1] == Usolve(LU[:2], X)[1] == 1
    assert Lsolve(LU, p, [1, np.inf, 2])[1] == -1
    assert Usolve([[0, 1], [0, 1]], [1, 1])[1] == 2
    assert Usolve(LUfac([[1, 2], [2, 4]])[0], [1, 1])[1] == 3


@pytest.mark.parametrize("wrong", [[["1"]], [[None]], "A.txt"])
def test_what_is_no_number_is_refused(wrong):
    with pytest.raises(TypeError, match="must hold numbers"):
        LUfac(wrong)
