"""Letting a lesson run to its end where PyTorch, numba or matplotlib is missing.

Each statement of a cell runs inside `MissingLibraries.statement`. One that fails for want of a
library is passed over, and so are later ones that need what it would have made. The cell then shows
the result that was shipped with it.
"""

import ast
import builtins
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython.display import clear_output, display

from course.notebook.tailoring import excuse, stored_result
from course.syllabus import shipped_cells
from tictactoe.runtime.libraries import NAMES, has
from tictactoe.runtime.notebook import notebook_shell


def _bound_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    names = []
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
    return names


class MissingLibraries(ast.NodeTransformer):
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        # For each name that was never made, the library that it lacks.
        self._unmade: dict[str, str] = {}
        # What the running cell has lacked so far.
        self._lacked: list[str] = []
        self.last: object = None

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        shown = []
        if cell.body and isinstance(last := cell.body[-1], ast.Expr):
            # IPython shows a cell's last expression only if it stands alone.
            target = ast.Attribute(ast.Name("__lacking__", ast.Load()), "last", ast.Store())
            cell.body[-1] = ast.copy_location(ast.Assign([target], last.value), last)
            shown = ast.parse("__lacking__.last").body
        cell.body = [*map(self._wrapped, cell.body), *shown]
        return cell

    def _wrapped(self, statement: ast.stmt) -> ast.stmt:
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            return statement
        block: Any = ast.parse(f"with __lacking__.statement({_bound_by(statement)}): 0").body[0]
        for node in ast.walk(block):
            ast.copy_location(node, statement)
        block.body = [statement]
        return block  # type: ignore[no-any-return]

    def lack_behind(self, error: BaseException | None) -> str | None:
        if isinstance(error, ImportError) and (package := str(error.name).split(".")[0]) in NAMES:
            return None if has(package) else package
        if isinstance(error, NameError):
            return self._unmade.get(error.name or "")
        return self.lack_behind(error.__cause__) if error else None

    @contextmanager
    def statement(self, names: list[str]) -> Iterator[None]:
        scope, self.last = self._shell.user_ns, None
        before = {name: scope.get(name) for name in names}
        try:
            yield
        except Exception as error:
            # After one statement has been passed over, the rest of its cell cannot be trusted.
            if not (lacked := self.lack_behind(error) or next(iter(self._lacked), None)):
                raise
            self._lacked.append(lacked)
            for name in (name for name in names if scope.get(name) is before[name]):
                scope.pop(name, None)
                self._unmade[name] = lacked

    def show_other_errors(self, *arguments: Any, **options: Any) -> None:
        """`interact` catches its function's errors, and hands them straight to the shell."""
        if lacked := self.lack_behind(sys.exception()):
            self._lacked.append(lacked)
        else:
            type(self._shell).showtraceback(self._shell, *arguments, **options)

    def before_cell(self, _: object) -> None:
        self._lacked = []

    def after_cell(self, result: Any) -> None:
        if not (lacked := list(dict.fromkeys(self._lacked))):
            return
        shipped = {cell["source"].strip(): cell for cell in shipped_cells("code")}
        cell = shipped.get(result.info.raw_cell.strip())
        if cell and not cell["outputs"]:
            return  # A lesson's imports. Each cell that misses one says so itself.
        if stored := stored_result(cell) if cell else []:
            clear_output()
        display(*stored, excuse(lacked, bool(stored)), raw=True)


def is_passed_over(error: Exception) -> bool:
    missing = vars(builtins).get("__lacking__")
    return bool(missing and missing.lack_behind(error))


def install() -> None:
    if (shell := notebook_shell()) and not all(map(has, NAMES)):
        vars(builtins)["__lacking__"] = missing = MissingLibraries(shell)
        shell.ast_transformers.append(missing)
        shell.showtraceback = missing.show_other_errors
        shell.events.register("pre_run_cell", missing.before_cell)
        shell.events.register("post_run_cell", missing.after_cell)
