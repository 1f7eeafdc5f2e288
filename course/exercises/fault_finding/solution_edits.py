"""Edits that put a piece of our solution into an answer, in the answer's own variables."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, permutations
from typing import Any

from course.exercises.fault_finding.edit_hints import MISSING, OTHER
from course.exercises.fault_finding.syntax import Edit, Site, filled, names_in, set_in

MOST_UNKNOWN = 2
# A larger piece would do the answer's work for it, wherever it was put.
MOST_GROWTH = 12
PATHS = ast.Name | ast.Constant | ast.Attribute
FRAGMENTS = ast.Name | ast.Constant | ast.Starred | ast.Slice | ast.Lambda

# A cost, which grows with the names that had to be guessed, and a node.
Piece = tuple[int, Any]


def borrowed_edits(tree: ast.Module, solution: ast.Module) -> list[Edit]:
    edits = list[Edit]()
    for function, inside in groupby(Site(tree).walk(), lambda site: site.function):
        if function:
            sites = list(inside)
            pieces = _pieces_for(sites[0], solution)
            edits += (edit for site in sites for edit in _placed(site, *pieces))
    helpers = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    return sorted((e for e in edits if not _bypasses(e, helpers)), key=lambda edit: edit.cost)


def _bypasses(edit: Edit, helpers: set[str]) -> bool:
    """Whether it throws away work done elsewhere, which is where the fault may be."""
    if isinstance(old := edit.site.node, list):
        return False
    is_result = isinstance(old, ast.Name) and isinstance(edit.site.parent, ast.Return)
    return is_result or bool(helpers & set(names_in(old)) - set(names_in(edit.new)))


def _placed(site: Site, expressions: list[Piece], statements: list[Piece]) -> Iterator[Edit]:
    node = site.node
    if site.is_block():
        for at in range(len(node) + 1):
            above = node[at - 1].end_lineno if at else site.parent.lineno
            lines = (above, node[at].lineno) if at < len(node) else (above,)
            for cost, piece in statements:
                if _size(piece) <= MOST_GROWTH + 4:
                    yield Edit(cost + 1, MISSING, lines, site, [*node[:at], piece, *node[at:]])
    elif site.is_read() and site.field != "func":
        is_whole = isinstance(site.parent, ast.stmt | ast.comprehension) or site.field == "elt"
        for cost, piece in expressions:
            fits = is_whole or (cost == 3 and isinstance(piece, PATHS) and isinstance(node, PATHS))
            if fits and _size(piece) <= _size(node) + MOST_GROWTH:
                yield Edit(cost + is_whole, OTHER, (node.lineno,), site, piece)


def _pieces_for(place: Site, solution: ast.Module) -> tuple[list[Piece], list[Piece]]:
    """The solution's expressions and statements."""
    expressions, statements = dict[str, Piece](), dict[str, Piece]()
    for site in (site for site in Site(solution).walk() if site.function):
        node = site.node
        is_short = isinstance(node, ast.If) and len(node.body) == 1 and not node.orelse
        is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        if is_short or is_call or isinstance(node, ast.Assign | ast.AugAssign):
            pieces = statements
        elif site.is_read() and site.field != "func" and not isinstance(node, FRAGMENTS):
            pieces = expressions
        else:
            continue
        for form in (node, _spelt_out(node, site.function)):
            for cost, piece in _in_their_words(form, site, place):
                pieces.setdefault(ast.dump(piece), (cost, piece))
    return list(expressions.values()), list(statements.values())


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


def _in_their_words(piece: Any, ours: Site, theirs: Site) -> Iterator[Piece]:
    known = {name: name for name in theirs.variables}
    if ours.function.name == theirs.function.name:
        pairs = zip(ours.function.args.args, theirs.function.args.args, strict=False)
        known |= {mine.arg: other.arg for mine, other in pairs}
    inner = [n for n in ast.walk(piece) if isinstance(n, ast.comprehension)]
    bound = {name for part in inner for name in set_in(part)}
    free = [name for name in names_in(piece) if name in ours.variables and name not in bound]
    # With one name to place, any will do: an answer may walk on with a copy of an argument.
    unknown = [name for name in free if name not in known or len(free) == 1]
    spare = [name for name in theirs.variables if name in free or name not in ours.variables]
    for guess in permutations(spare, len(unknown)) if len(unknown) <= MOST_UNKNOWN else ():
        names = known | dict(zip(unknown, guess, strict=True))
        yield 3 + len(unknown) // 2, filled(piece, names)
