"""Answers the grader's calls with a submission's .py files. docs/grading.md defines the protocol.

Its arguments are five for each routine: "found" or "missing"; the file; the function; and the names of its
results and of its arguments, each list after a =.
"""

import ast
import contextlib
import functools
import importlib
import inspect
import math
import os
import re
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROUTINES = ("LUfac", "Lsolve", "Usolve")
LIBRARIES = ("numpy.linalg", "scipy.linalg", "scipy.sparse.linalg", "sympy.matrices", "mpmath.matrices")
SOLVERS = {"solve", "inv", "pinv", "lstsq", "lu", "lu_factor", "lu_solve", "solve_triangular", "splu", "qr"}
SOLVERS |= {"spsolve", "spsolve_triangular", "solve_banded", "cholesky", "LUdecomposition"}
# What one release of NumPy has and another lacks.
NUMPY_NAMES = "float int bool object complex float_ Inf Infinity infty NaN mat asfarray alltrue product row_stack"
NUMPY_NAMES += " sometrue round_ concat astype permute_dims matrix_transpose vecdot matvec pow"
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
TRIAL_SECONDS = 0.3

# Private copies, so that input() finds the end of a file and a replaced sys.stdout does no harm.
requests = os.fdopen(os.dup(0))
replies = os.fdopen(os.dup(1), "w", errors="replace")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)


@dataclass
class Routine:
    file: str
    name: str
    results: list[str]
    arguments: list[str]


@dataclass
class Loaded:
    """A student's file, after its statements have run."""

    functions: dict[str, Callable[..., Any]] = field(default_factory=dict)
    problems: list[BaseException] = field(default_factory=list)


routines = {
    routine: Routine(file, name, results[1:].split(","), arguments[1:].split(","))
    for k, routine in enumerate(ROUTINES)
    for _, file, name, results, arguments in [sys.argv[5 * k + 1 : 5 * k + 6]]
}
# Names that a statement would have defined if it had run here, and why it has not. "*" stands for any.
lost_names: dict[str, str] = {}


def say(text: str) -> None:
    print("\n@pendula", *text.split(), file=replies, flush=True)


def read_arrays(words: Iterator[str]) -> Iterator[NDArray[Any]]:
    for word in words:
        shape = [int(size) for size in word.split("x")]
        yield np.array([float(next(words)) for _ in range(math.prod(shape))]).reshape(shape)


def array_text(value: object) -> str:
    try:
        array = np.atleast_1d(np.asarray(value, dtype=float))
    except (TypeError, ValueError):
        return "0"
    if value is None or array.ndim > 2:
        return "0"
    return " ".join(["x".join(map(str, array.shape)), *map(repr, array.ravel().tolist())])


def describe(error: BaseException) -> str:
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if not os.path.isabs(frame.filename)]
    place = f" ({own[-1].filename}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def parse(file: str, problems: list[BaseException]) -> list[ast.stmt]:
    """The file's statements. After a syntax error, those of each function that parses alone."""
    text = Path(file).read_text(encoding="utf-8-sig", errors="replace")
    with contextlib.suppress(SyntaxError):
        return ast.parse(text, file).body
    statements: list[ast.stmt] = []
    line = 0
    for part in re.split(r"^(?=def |class |import |from |if __name__|# %%)", text, flags=re.MULTILINE):
        try:
            statements += ast.parse("\n" * line + part, file).body
        except SyntaxError as error:
            problems.append(error)
        line += part.count("\n")
    return statements


def is_trial(statement: ast.stmt) -> bool:
    """Whether it defines nothing, and so may be cut short."""
    return not any(isinstance(node, DEFINITIONS) for node in ast.walk(statement))


def calls_a_routine(statement: ast.stmt) -> bool:
    names = {routine.name for routine in routines.values()}
    called = [node.func for node in ast.walk(statement) if isinstance(node, ast.Call)]
    return any(isinstance(one, ast.Name) and one.id in names for one in called)


def end_trial(*_: object) -> None:
    raise SystemExit("a statement outside the functions does not finish")


def lose_names(statement: ast.stmt, reason: str) -> None:
    if isinstance(statement, ast.FunctionDef):
        lost_names[statement.name] = reason
        return
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            lost_names[node.asname or node.name.split(".")[0]] = reason
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            lost_names[node.id] = reason


def one_by_one(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Splits `import a, b`, so that b is there even if a is not."""
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), statement) for alias in statement.names)
        else:
            yield statement


@functools.cache
def load(file: str) -> Loaded:
    """Runs the statements one by one, so that a student's own trial at the top level cannot stop the rest."""
    module = ModuleType(Path(file).stem)
    module.__file__ = file
    sys.modules.setdefault(module.__name__, module)
    sys.path.insert(0, os.path.abspath(os.path.dirname(file)))
    loaded = Loaded()
    flags = 0
    signal.signal(signal.SIGALRM, end_trial)
    for statement in one_by_one(parse(file, loaded.problems)):
        if is_trial(statement) and calls_a_routine(statement):
            lose_names(statement, "it is set by a trial outside the functions, which was skipped")
            continue
        try:
            signal.setitimer(signal.ITIMER_REAL, TRIAL_SECONDS if is_trial(statement) else 0)
            code = compile(ast.Module([statement], []), file, "exec", flags)
            if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
                flags |= code.co_flags & __import__("__future__").annotations.compiler_flag
            exec(code, vars(module))
            if isinstance(statement, ast.FunctionDef):  # a later import of that name must not replace it
                loaded.functions[statement.name] = vars(module)[statement.name]
        except (Exception, SystemExit) as error:
            lose_names(statement, describe(error))
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    return loaded


def find(routine: Routine) -> Callable[..., Any]:
    loaded = load(routine.file)
    if routine.name in loaded.functions:
        return loaded.functions[routine.name]
    if loaded.problems and routine.name not in lost_names:
        raise loaded.problems[-1].with_traceback(None)
    raise ImportError(lost_names.get(routine.name, f"{routine.name} is not defined when its file is run"))


def doubt_about(error: Exception) -> str | None:
    """Why the error might not arise on the student's own machine."""
    missing = re.search(r"(?:^name|^module 'numpy.*?' has no attribute) '(\w+)'", str(error))
    if isinstance(error, NameError) and missing:
        return lost_names.get(missing[1], lost_names.get("*"))
    if isinstance(error, AttributeError) and missing and missing[1] in NUMPY_NAMES.split():
        return f"NumPy here is {np.__version__}"
    if isinstance(error, SyntaxError) and re.search(r"""\bf["']|^\s*(print |type |match )""", error.text or ""):
        return f"Python here is {sys.version.split()[0]}"
    if isinstance(error, (ImportError, OSError)):
        return "a module or a file is not here"
    return None


def watch_for_solvers(frame: FrameType, event: str, _: object) -> None:
    if event == "call" and frame.f_code.co_name in SOLVERS:
        if frame.f_globals.get("__name__", "").startswith(LIBRARIES):
            say(f"builtin {frame.f_code.co_name}")


def as_argument(name: str, array: NDArray[Any]) -> Any:
    if name == "n":
        return int(array[0])
    return array.astype(int) if name == "p" or (name == "P" and min(*array.shape, array.ndim) < 2) else array


def call(function: Callable[..., Any], arguments: list[Any]) -> Any:
    """With vectors as columns, if the function wants two indices for them."""
    columns = [np.c_[one].copy() if np.ndim(one) == 1 and one.dtype == float else copy(one) for one in arguments]
    sys.setprofile(watch_for_solvers)
    try:
        return function(*arguments)
    except IndexError as error:
        if "too many indices" in str(error):
            with contextlib.suppress(Exception):
                return function(*columns)
        raise
    finally:
        sys.setprofile(None)


def answer(routine: Routine, arrays: Iterator[NDArray[Any]]) -> str:
    function = find(routine)
    arguments = list(map(as_argument, routine.arguments, arrays))
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        raise TypeError(f"{routine.name} must take {', '.join(routine.arguments)}") from None
    results = call(function, arguments)
    if len(routine.results) == 1:
        results = [results]
    if not isinstance(results, (tuple, list)) or len(results) != len(routine.results):
        raise TypeError(f"{routine.name} must return {', '.join(routine.results)}")
    named = dict(zip(routine.results, results))
    iflag = named.pop("iflag", 0)
    if np.size(iflag) != 1 or np.asarray(iflag).dtype.kind not in "biuf":
        raise TypeError(f"{routine.name} must return one number as iflag")
    return " ".join(["returned", repr(float(np.asarray(iflag).item())), *map(array_text, named.values())])


def serve() -> None:
    del sys.argv[1:]
    importlib.import_module("pendula_plotting").install()
    sys.path += [folder for folder, _, _ in os.walk(os.getcwd())]
    say("ready")
    for line in requests:
        name, *words = line.split()
        try:
            say(answer(routines[name], read_arrays(iter(words))))
        except SystemExit as error:
            if "iflag" in routines[name].results:
                raise
            say(f"error {describe(error)}")  # sys.exit("singular") is how many raise an error
        except Exception as error:
            doubt = doubt_about(error)
            say(f"unjudged {describe(error)}; {doubt}" if doubt else f"error {describe(error)}")


serve()
