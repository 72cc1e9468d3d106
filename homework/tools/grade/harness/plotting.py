"""Stands in for Matplotlib and pylab, so that a grade never depends on whether they are installed."""

import builtins
import importlib.abc
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

PYLAB_DRAWS = "figure plot semilogx semilogy loglog spy imshow subplot title xlabel ylabel legend grid show plt"


class Anything:
    """Takes any call, attribute or index, and does nothing."""

    def __call__(self, *_: object, **__: object) -> "Anything":
        return self

    def __getattr__(self, _: str) -> "Anything":
        return self

    def __getitem__(self, _: object) -> "Anything":
        return self

    def __setitem__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Any:
        return iter((self, self))  # as in: figure, axes = subplots()


def any_attribute(name: str) -> Anything:
    if name.startswith("__"):  # Python itself asks every module for such names as __file__
        raise AttributeError(name)
    return Anything()


def pylab_names() -> dict[str, Any]:
    names: dict[str, Any] = dict.fromkeys(PYLAB_DRAWS.split(), Anything())
    for library in ("numpy", "numpy.fft", "numpy.random", "numpy.linalg"):
        exec(f"from {library} import *", names)
    # pylab gives these back to Python.
    for name in ("bytes", "abs", "bool", "max", "min", "pow", "round"):
        names[name] = getattr(builtins, name)
    return {name: value for name, value in names.items() if not name.startswith("_")} | {"np": np}


class StandIns(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        if fullname.split(".")[0] not in ("matplotlib", "mpl_toolkits", "pylab", "seaborn"):
            return None
        return ModuleSpec(fullname, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        names = pylab_names() if module.__name__.endswith("pylab") else {}
        vars(module).update(names, __all__=list(names), __getattr__=any_attribute)


def install() -> None:
    sys.meta_path.insert(0, StandIns())
