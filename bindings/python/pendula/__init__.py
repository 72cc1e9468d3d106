"""LU factorization, and solvers for ODEs and DAEs.

LUfac, Lsolve, Usolve
    Gaussian elimination with partial pivoting, with flags.
RadauIIA, DormandPrince5, DormandPrince8, Automatic
    Methods for `scipy.integrate.solve_ivp`. RadauIIA and Automatic take a mass matrix.
Model
    Equations from text, which are solved, swept and fitted without calling Python.
"""

from ._analysis import Equilibrium, Fit, Sensitivities
from ._core import version as __version__
from ._ivp import Automatic, DormandPrince5, DormandPrince8, RadauIIA
from ._lu import Lsolve, LUfac, Usolve
from ._model import EquationError, Model
from ._results import Event, HorizonWarning, Solution, Sweep

__all__ = [
    "Automatic",
    "DormandPrince5",
    "DormandPrince8",
    "EquationError",
    "Equilibrium",
    "Event",
    "Fit",
    "HorizonWarning",
    "LUfac",
    "Lsolve",
    "Model",
    "RadauIIA",
    "Sensitivities",
    "Solution",
    "Sweep",
    "Usolve",
    "__version__",
]
