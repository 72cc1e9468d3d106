"""Runs the same random models through `run`, `sweep`, Python and Octave, and compares them with SciPy's DOP853.

Usage: one_answer.py PROGRAM OCTAVE [OPTION...]
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import solve_ivp

import pendula

PROGRAM, *OCTAVE = sys.argv[1:]
MODELS = 16


def random_model(random, number):
    """Damped, coupled and driven. Every other one has a narrow pulse, and every fourth is stiff."""
    n = random.integers(1, 5)
    span = float(f"{10 ** random.uniform(-1, 2):.3g}")
    width = span / random.uniform(200, 600)
    slopes = []
    for i in range(n):
        a, b, c, w = random.uniform(0.5, 3, 4) * 4 / span
        rate = a * (3000 if number % 4 == 3 and i == n - 1 else 1)
        coupling = random.choice(["sin({})", "tanh({})", "1/(1 + {}^2)"]).format(f"x{random.integers(n)}")
        slopes.append(f"-{rate:.5g}*x{i} + k*{b:.5g}*{coupling} + {c:.5g}*cos({w:.5g}*t)")
    if number % 2 == 0:
        slopes[0] += f" + {1 / width:.5g}*exp(-((t - {random.uniform(0.7, 0.95) * span:.5g})/{width:.5g})^2)"
    start = random.uniform(-2, 2, n).round(3)
    text = "".join(f"x{i}' = {slope}; x{i}(0) = {start[i]}\n" for i, slope in enumerate(slopes))

    code = compile(f"[{', '.join(slopes)}]".replace("^", "**"), "slopes", "eval")

    def f(t, y):
        return eval(code, {**vars(np), "t": t, "k": 0.5, **{f"x{i}": y[i] for i in range(n)}})

    truth = solve_ivp(f, (0, span), start, "DOP853", rtol=1e-12, atol=1e-12, max_step=width).y[:, -1]
    return f"k = 0.5; t_end = {span}\n{text}", span, truth


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def check(text, span, truth, folder):
    file = folder / "model.ode"
    file.write_text(text)
    names = [f"x{i}" for i in range(len(truth))]
    run = json.loads(output(PROGRAM, "run", file, "--json", "--no-plot", "--out", folder))
    final = [run["final"][name] for name in names]
    assert_allclose(final, truth, atol=1e-8, rtol=0)
    assert run["horizon"] == span

    # These make the very same run.
    model = pendula.Model.load(file)
    s = model.solve()
    assert_array_equal([s.horizon, s.stats["accepted"], *s.y_final], [span, run["steps"], *final])
    script = f"s = pendula.ode('{file}'); printf('%.17g ', s.horizon, s.stats.nsteps, s.y(:, end))"
    assert_array_equal(np.array(output(*OCTAVE, "--eval", script).split(), float), [span, run["steps"], *final])

    # A sweep has the same plan, but its arithmetic goes across lanes.
    output(PROGRAM, "sweep", file, "--vary", "k=0.5:1:2", "--no-plot", "--out", folder)
    swept = np.genfromtxt(folder / "sweep.csv", delimiter=",", names=True)
    assert_allclose([swept[name][0] for name in names], final, atol=1e-9, rtol=0)
    ends = model.sweep({"k": [0.5, 1]})
    assert_array_equal([ends[name] for name in names], [swept[name] for name in names])


random = np.random.default_rng(20)
for number in range(MODELS):
    text, span, truth = random_model(random, number)
    print(text)
    with tempfile.TemporaryDirectory() as folder:
        check(text, span, truth, Path(folder))
