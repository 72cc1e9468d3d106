from pathlib import Path

import numpy as np

import pendula

DATA = Path(__file__).parents[2] / "data"


def model(name):
    return pendula.Model((DATA / "models" / f"{name}.ode").read_text())


def reference(name, dtype=float):
    """The times, and a row for each variable."""
    lines = (DATA / "reference" / f"{name}.csv").read_text().split()[1:]
    table = np.array([[dtype(entry) for entry in line.split(",")] for line in lines]).T
    return table[0], table[1:]
