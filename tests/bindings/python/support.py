from pathlib import Path

import numpy as np

import pendula

DATA = Path(__file__).parents[2] / "data"
EXAMPLES = Path(__file__).parents[3] / "homework/tools/run/examples"


def model(name):
    """One of the program's examples, or else a model of the tests' own."""
    example = EXAMPLES / f"{name}.ode"
    return pendula.Model((example if example.exists() else DATA / "models" / example.name).read_text())


def reference(name, dtype=float):
    """The times, and a row for each variable."""
    lines = (DATA / "reference" / f"{name}.csv").read_text().split()[1:]
    table = np.array([[dtype(entry) for entry in line.split(",")] for line in lines]).T
    return table[0], table[1:]
