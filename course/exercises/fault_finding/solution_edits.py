"""Edits that put a piece of our solution into an answer, in the answer's own variables."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from typing import Any

from course.exercises.fault_finding.edit_hints import MISSING, OTHER
from course.exercises.fault_finding.syntax import (
    Edit,
    Site,
    filled,
    is_block,
    is_read,
    names_in,
    set_in,
    sites_of,
    variables_of,
)

MOST_UNKNOWN = 2
# A larger piece would do the answer's work for it, wherever it was put.
MOST_GROWTH = 12


class Donor:
    def __init__(self, solution: ast.Module) -> None:
        self._sites = [site for site in sites_of(solution) if site.function]
        self._known: dict[Any, tuple[list[Any], list[Any]]] = {}

    def edits(self, site: Site) -> Iterator[Edit]:
        if not site.function:
            return
        if site.function not in self._known:
            self._known[site.function] = self._pieces_for(site)
        expressions, statements = self._known[site.function]
        node = site.node
        if is_block(site):
            for at in range(len(node) + 1):
                like = node[min(at, len(node) - 1)]
                above = node[at - 1].end_lineno if at else site.parent.lineno
                lines = (above, like.lineno) if at < len(node) else (above,)
                for cost, piece in statements:
                    if _size(piece) <= MOST_GROWTH + 4:
                        yield Edit(cost + 1, MISSING, lines, site, [*node[:at], piece, *node[at:]])
        elif is_read(site) and site.field != "func":
            is_whole = isinstance(site.parent, ast.stmt | ast.comprehension) or site.field == "elt"
            most = _size(node) + MOST_GROWTH
            for cost, piece in (pair for pair in expressions if _size(pair[1]) <= most):
                if is_whole or (cost == 3 and _is_path(piece) and _is_path(node)):
                    yield Edit(cost + is_whole, OTHER, (node.lineno,), site, piece)

    def _pieces_for(self, place: Site) -> tuple[list[Any], list[Any]]:
        """Expressions and statements, each with a cost that grows with the names to guess."""
        expressions, statements = dict[str, Any](), dict[str, Any]()
        for site in self._sites:
            node = site.node
            is_short = isinstance(node, ast.If) and len(node.body) == 1 and not node.orelse
            is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
            if is_short or is_call or isinstance(node, ast.Assign | ast.AugAssign):
                pieces = statements
            elif is_read(site) and site.field != "func" and not _is_fragment(site):
                pieces = expressions
            else:
                continue
            for form in (node, _spelt_out(node, site.function)):
                for cost, piece in _in_their_words(form, site, place):
                    pieces.setdefault(ast.dump(piece), (cost, piece))
        return list(expressions.values()), list(statements.values())


def _is_fragment(site: Site) -> bool:
    return isinstance(site.node, ast.Name | ast.Constant | ast.Starred | ast.Slice | ast.Lambda)


def _is_path(node: Any) -> bool:
    return isinstance(node, ast.Name | ast.Constant | ast.Attribute)


@lru_cache(maxsize=2000)
def _size(node: Any) -> int:
    return sum(isinstance(part, ast.expr) for part in ast.walk(node))


def _spelt_out(node: Any, function: ast.FunctionDef) -> Any:
    """With each variable that is only read here, and is set just once, replaced by its value."""
    stored = set_in(function)
    values: dict[str, Any] = {}
    for part in ast.walk(function):
        match part:
            case ast.Assign([ast.Name(name)], value) if stored.count(name) == 1:
                if name not in names_in(node, ast.Store):
                    values[name] = filled(value, values)
    return filled(node, values)


def _in_their_words(piece: Any, ours: Site, theirs: Site) -> Iterator[tuple[int, Any]]:
    known = {name: name for name in theirs.variables}
    if ours.function.name == theirs.function.name:
        pairs = zip(ours.function.args.args, theirs.function.args.args, strict=False)
        known |= {mine.arg: other.arg for mine, other in pairs}
    inner = [n for n in ast.walk(piece) if isinstance(n, ast.comprehension)]
    bound = {name for part in inner for name in variables_of(part)}
    free = [name for name in names_in(piece) if name in ours.variables and name not in bound]
    # With one name to place, any will do: an answer may walk on with a copy of an argument.
    unknown = [name for name in free if name not in known or len(free) == 1]
    spare = [name for name in theirs.variables if name in free or name not in ours.variables]
    for guess in permutations(spare, len(unknown)) if len(unknown) <= MOST_UNKNOWN else ():
        names = known | dict(zip(unknown, guess, strict=True))
        yield 3 + len(unknown) // 2, filled(piece, names)
