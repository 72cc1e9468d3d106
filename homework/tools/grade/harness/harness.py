"""Answers the grader's calls with a submission's .py files. docs/grading.md defines the protocol.

Its arguments are three for each routine: how it is kept ("inside" or "missing"), the file, and its name.
"""

import ast
import contextlib
import functools
import math
import os
import re
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

RESULTS = {"LUfac": "A, p, iflag", "Lsolve": "c, iflag", "Usolve": "x, iflag"}
LIBRARIES = ("numpy.linalg", "scipy.linalg", "scipy.sparse.linalg")
SOLVERS = {"solve", "inv", "pinv", "lstsq", "lu", "lu_factor", "lu_solve", "solve_triangular", "splu", "qr"}
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
TRIAL_SECONDS = 0.3

# Private copies, so that input() finds the end of a file and a replaced sys.stdout does no harm.
requests = os.fdopen(os.dup(0))
replies = os.fdopen(os.dup(1), "w", errors="replace")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)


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
    for part in re.split(r"^(?=def |class |import |from |if __name__)", text, flags=re.MULTILINE):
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
    called = [node.func for node in ast.walk(statement) if isinstance(node, ast.Call)]
    return any(isinstance(one, ast.Name) and one.id.lower() in map(str.lower, RESULTS) for one in called)


def end_trial(*_: object) -> None:
    raise SystemExit("a statement outside the functions does not finish")


@functools.cache
def load(file: str) -> tuple[ModuleType, list[BaseException]]:
    """Runs the statements one by one, so that a student's own trial at the top level cannot stop the rest."""
    module = ModuleType(Path(file).stem)
    module.__file__ = file
    sys.modules.setdefault(module.__name__, module)
    sys.path.insert(0, os.path.abspath(os.path.dirname(file)))
    problems: list[BaseException] = []
    flags = 0
    signal.signal(signal.SIGALRM, end_trial)
    for statement in parse(file, problems):
        if is_trial(statement) and calls_a_routine(statement):
            continue
        try:
            signal.setitimer(signal.ITIMER_REAL, TRIAL_SECONDS if is_trial(statement) else 0)
            code = compile(ast.Module([statement], []), file, "exec", flags)
            if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
                flags |= code.co_flags & __import__("__future__").annotations.compiler_flag
            exec(code, vars(module))
        except (Exception, SystemExit) as error:
            problems.append(error)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    return module, problems


def find(file: str, name: str) -> Callable[..., Any]:
    module, problems = load(file)
    if not hasattr(module, name) and problems:
        raise problems[0].with_traceback(None)
    function: Callable[..., Any] = getattr(module, name)
    return function


def watch_for_solvers(frame: FrameType, event: str, _: object) -> None:
    if event == "call" and frame.f_code.co_name in SOLVERS:
        if frame.f_globals.get("__name__", "").startswith(LIBRARIES):
            say(f"builtin {frame.f_code.co_name}")


def answer(routine: str, function: Callable[..., Any], arguments: list[NDArray[Any]]) -> str:
    if routine == "Lsolve":
        arguments[1] = arguments[1].astype(int)
    sys.setprofile(watch_for_solvers)
    try:
        results = function(*arguments)
    finally:
        sys.setprofile(None)
    expected = RESULTS[routine]
    if not isinstance(results, (tuple, list)) or len(results) != len(expected.split()):
        raise TypeError(f"{routine} must return {expected}")
    *arrays, iflag = results
    if np.size(iflag) != 1 or np.asarray(iflag).dtype.kind not in "biuf":
        raise TypeError(f"{routine} must return one number as iflag, its last result")
    return " ".join(["returned", repr(float(np.asarray(iflag).item())), *map(array_text, arrays)])


def serve() -> None:
    places = {routine: sys.argv[3 * k + 1 : 3 * k + 4] for k, routine in enumerate(RESULTS)}
    del sys.argv[1:]
    sys.path += [folder for folder, _, _ in os.walk(os.getcwd())]
    say("ready")
    for line in requests:
        routine, *words = line.split()
        how, file, name = places[routine]
        if how == "missing":
            say(f"missing no .py file defines {routine}")
            continue
        try:
            say(answer(routine, find(file, name), list(read_arrays(iter(words)))))
        except Exception as error:
            say(f"error {describe(error)}")


serve()
