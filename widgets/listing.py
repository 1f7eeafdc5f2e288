"""Showing functions as they stand in the installed source."""

import ast
import inspect
import re
import textwrap
from dataclasses import dataclass

from tictactoe.checks import Function, is_ours
from tictactoe.text import listed, quote


@dataclass(frozen=True, repr=False)
class Listing:
    source: str
    # The files of this course that it comes from.
    files: tuple[str, ...] = ()

    def _repr_markdown_(self) -> str:
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", self.source)), default=0))
        origin = f"\nFrom {listed(f'`{file}`' for file in self.files)}." if self.files else ""
        return f"{fence}python\n{self.source}\n{fence}{origin}"

    def __repr__(self) -> str:
        return self.source


def source_of(function: Function) -> str:
    """Without its annotations, which a learner's copy would have to import."""
    try:
        source = textwrap.dedent(inspect.getsource(function)).strip()
    except (OSError, TypeError):
        raise ValueError(f"the source of {quote(function)} cannot be found") from None
    return _without_annotations(source)


def _without_annotations(source: str) -> str:
    lines = source.splitlines()
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    for function in sorted(functions, key=lambda node: -node.lineno):
        if function.body[0].lineno == function.lineno:
            continue
        for argument in ast.walk(function.args):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        # Comments between the header and the first statement stay.
        end = function.body[0].lineno - 1
        while lines[end - 1].lstrip()[:1] in ("#", "", "@"):
            end -= 1
        arguments = ast.unparse(function.args)
        lines[function.lineno - 1 : end] = [
            f"{' ' * function.col_offset}def {function.name}({arguments}):"
        ]
    return re.sub(r"(?m)^(\s+[\w.]+): [\w\[\], |]+ = ", r"\1 = ", "\n".join(lines))


def show_code(*functions: Function) -> Listing:
    """The source of one or more functions, highlighted."""
    files = {f"{each.__module__.replace('.', '/')}.py": None for each in filter(is_ours, functions)}
    return Listing("\n\n\n".join(map(source_of, functions)), tuple(files))
