"""What the package says of a result that may be wrong, and what it advises."""
import subprocess
import sys

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from support import model

import pendula
from pendula import Automatic, Model


def test_numpy_2_is_refused_by_a_build_that_would_misread_it():
    code = "import numpy, scipy.integrate; numpy.__version__ = '2.1.0'; import pendula"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    if pendula._core.knows_numpy_2:
        assert run.returncode == 0
    else:
        assert "ImportError" in run.stderr and "NumPy 2.1.0" in run.stderr and "pip install" in run.stderr


@pytest.mark.parametrize("unit", [1, 1j])
def test_a_variable_below_atol(unit):
    with pytest.warns(RuntimeWarning, match=r"y\[1\] never rises above atol, but only to 2e-09 \(one of 2 ") as caught:
        solve_ivp(lambda t, y: -y, (0, 1), unit * np.array([1, -2e-9, 0, 1e-12]), Automatic)
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.filterwarnings("error")
def test_variables_that_atol_does_not_hide():
    solve_ivp(lambda t, y: -y, (0, 1), [1, 2e-9], Automatic, atol=[1e-6, 1e-15])
    solve_ivp(lambda t, y: [-y[0], 0, 0], (0, 50), [1, 1e-12, 0], Automatic)  # decayed, constant, and zero
    solve_ivp(lambda t, y: -y, (0, 1), [1 + 1e-12j], Automatic)


def test_the_note_on_a_run_is_a_warning():
    dae = Model("k = 1; x' = -k*z; x(0) = 2; z + z^3 = x; z(0) = 1; t_end = 1e-6")
    with pytest.warns(RuntimeWarning, match="about 22 digits, not 40"):
        dae.solve(digits=40, horizon=False)
    with pytest.warns(RuntimeWarning, match=r"run 0 \(one of 3 .*about 22 digits") as caught:
        dae.sweep({"k": [1, 2, 3]}, digits=40)
    assert len(caught) == 1


@pytest.mark.parametrize("digits", [6, 16, 17])
def test_advice_names_the_digits_that_were_given(digits):
    with pytest.warns(pendula.HorizonWarning, match="; more digits goes further$"):
        model("lorenz").solve(80, digits=digits)
    blow_up = Model("k = 1; x' = k*x^2; x(0) = 1; t_end = 2")
    messages = [
        blow_up.solve(digits=digits, method="dopri5").message,
        blow_up.sweep({"k": [1]}, digits=digits, method="dopri5").messages[0],
    ]
    assert all("more digits" in message and "tol" not in message for message in messages), messages
    assert "tol" not in model("lorenz").solve(digits=digits, max_steps=2).message


def test_advice_names_the_tolerances_that_were_given():
    with pytest.warns(pendula.HorizonWarning, match="a lower rtol and atol"):
        model("lorenz").solve(80, digits=16, rtol=1e-6)


@pytest.mark.parametrize("path", ["sir.ode", "my models/SIR.ODE", r"C:\models\sir.txt", __file__])
def test_a_path_is_not_a_model(path):
    with pytest.raises(pendula.EquationError, match=r"is a path.*Model\.load\("):
        Model(path)


def test_a_mistake_is_not_taken_for_a_path():
    with pytest.raises(pendula.EquationError, match="kk"):
        Model("x' = kk; x(0) = 1  # from sir.ode")
