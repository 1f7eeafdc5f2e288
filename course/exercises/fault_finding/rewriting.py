"""Edits of one expression."""

import ast
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from course.exercises.fault_finding import edit_hints
from course.exercises.fault_finding.edit_hints import (
    CALL,
    FORMULA,
    NUMBER,
    PICK,
    SIGN,
    TEST,
    VARIABLE,
)
from course.exercises.fault_finding.syntax import (
    Edit,
    Site,
    changed,
    matches,
    names_in,
    parsed,
    unique,
    written_at,
)
from course.exercises.mistakes import Bug
from tictactoe.checks import is_number

# Each rule is a cost, a meaning, patterns, and what may take their place. In the last, V is any
# of the function's variables.
Rule = tuple[int, str | Bug, str, str]
# A cost, a meaning, and the new expression.
Option = tuple[int, str | Bug, Any]

ANYWHERE: list[Rule] = [
    (1, SIGN, "-A", "A"),
    (1, SIGN, "A - B", "B - A"),
    (2, SIGN, "-A", "1 - A"),
    (2, SIGN, "1 - A", "-A"),
    (1, TEST, "not A", "A"),
    (1, TEST, "A is None", "not A"),
    (1, TEST, "A is not None", "A"),
    (1, TEST, "A if B else C", "C if B else A"),
    (2, FORMULA, "A if B else C + D", "(A if B else C) + D"),
    (2, TEST, "A if B else C", "A; C"),
    (1, CALL, "F()", "F"),
    (2, CALL, "F(A)", "A"),
    (2, CALL, "F(A, B)", "A; B"),
    (2, CALL, "A[B]", "A; A.get(B, 0)"),
    (2, PICK, "max(A)", "max(A.values()); max(A, key=A.get); max(A, default=0)"),
    (2, PICK, "A.get(B)", "A.get(B, 0)"),
    (2, PICK, "sorted(A, key=B)", "sorted(A, key=B, reverse=True)"),
    (2, NUMBER, "0", "float('inf'); -float('inf')"),
    (2, PICK, "dict(A)", "{}"),
    (1, TEST, "A and B and C == D", "A == B == C == D"),
    (2, PICK, "A.pop()", "A.pop(0)"),
    (2, FORMULA, "F(A * B / C)", "A * F(B / C)"),
    (2, FORMULA, "A * (B + C)", "B + A * C"),
    (2, FORMULA, "A * B * (C + D)", "A * (C + B * D)"),
    (2, FORMULA, "A and B", "A & B"),
    (2, FORMULA, "A ^ B", "A ** B"),
    (2, FORMULA, "A * 2", "A ** 2"),
    (2, FORMULA, "[A] * B", "[A for _ in range(B)]"),
]
IN_A_TEST: list[Rule] = [
    (0, edit_hints.MISSING_DRAWS, "A.outcome", "A.outcome is not None"),
    (0, edit_hints.MISSING_DRAWS, "not A.outcome", "A.outcome is None"),
    (0, edit_hints.NO_WINNER, "A.winner; A.winner is not None", "A.outcome is not None"),
    (0, edit_hints.NO_WINNER, "not A.winner; A.winner is None", "A.outcome is None"),
    (0, edit_hints.PLAYING_ON, "not A.empties; A.empties == 0", "A.outcome is not None"),
    (0, edit_hints.PLAYING_ON, "A.empties; A.empties > 0", "A.outcome is None"),
    (1, edit_hints.FALSY, "A", "A is not None"),
    (1, edit_hints.FALSY, "not A", "A is None"),
    (1, TEST, "A", "not A"),
    (3, TEST, "A[B]", "A[B] == V"),
]
AS_A_START: list[Rule] = [
    (0, edit_hints.STARTS_AT_ZERO, "0", "-float('inf'); float('inf')"),
    (1, edit_hints.STARTS_TOO_WELL, "1; -A", "-float('inf'); float('inf')"),
]
AS_A_NUMBER: list[Rule] = [
    (1, SIGN, "A", "-A"),
    (2, NUMBER, "A", "A + 1; A - 1; 1 - A"),
]
AS_A_VARIABLE: list[Rule] = [(3, VARIABLE, "A", "V[0]; V[1]; V - A")]
AS_A_WHOLE: list[Rule] = [
    (3, CALL, "A", "A(); A[0]; [A]; A[::-1]; list(A); tuple(A); len(A); A.copy()"),
    (3, FORMULA, "A", "V * A; A / V; V + A; A / len(V); max(V, A); min(V, A); V[A]"),
]
# Any of these may have been written for another of its group.
ALIKE = [
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.Is, ast.IsNot, ast.Eq),
    (ast.In, ast.NotIn, ast.Eq),
    (ast.And, ast.Or),
    (ast.Add, ast.Sub, ast.Mult, ast.Div),
    (ast.Div, ast.FloorDiv, ast.Mod),
    (ast.BitAnd, ast.BitOr, ast.BitXor, ast.Add),
    ("max", "min", "sum"),
    ("any", "all"),
    ("append", "extend"),
    ("max", "amax", "amin"),
    ("keys", "values", "items"),
]


class Words:
    """What the answer and the solution use, and so what else the learner may have meant."""

    def __init__(self, tree: ast.Module, solution: ast.Module) -> None:
        nodes = [site.node for part in (tree, solution) for site in Site(part).walk()]
        defined = [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]
        called = [node.func for node in nodes if isinstance(node, ast.Call)]
        constants = [node.value for node in nodes if isinstance(node, ast.Constant)] + [*"XO."]
        members = [node for node in nodes if isinstance(node, ast.Attribute)]
        self.functions = unique(defined + [f.id for f in called if isinstance(f, ast.Name)])
        self.attributes = unique(node.attr for node in members)
        self.constants = unique(value for value in constants if len(str(value)) < 9)
        # Such as `state.moves`.
        self.paths = unique(ast.unparse(n) for n in members if n.attr in ("moves", "children"))


def alike(item: Any) -> list[Any]:
    return unique(other for group in ALIKE if item in group for other in group if other != item)


def rewrites(site: Site, words: Words, most: int) -> Iterator[Edit]:
    node = site.node
    for cost, meaning, new in (*_by_rule(site, most), *_by_part(site, words), *_regrouped(node)):
        yield Edit(cost, meaning, (node.lineno,), site, new)


def _by_rule(site: Site, most: int) -> Iterator[Option]:
    node, rules = site.node, list(ANYWHERE)
    if site.field in ("test", "ifs") or isinstance(site.parent, ast.BoolOp):
        rules += IN_A_TEST
    elif site.field != "func" and not isinstance(site.parent, ast.Attribute | ast.Expr):
        is_added = site.field == "right" and isinstance(site.parent.op, ast.Add | ast.Sub)
        # Other edits do these more neatly.
        rules += [] if isinstance(node, ast.Constant) else AS_A_NUMBER[is_added:]
        rules += AS_A_START if _starts_a_best(site) else []
        rules += AS_A_VARIABLE if getattr(node, "id", None) in site.variables else []
        is_whole = isinstance(site.parent, ast.stmt) or site.field in ("elt", "iter")
        rules += AS_A_WHOLE if is_whole else []
    parts: dict[str, Any] = {}
    for cost, meaning, patterns, replacements in rules:
        if cost <= most and any(
            matches(parsed(pattern), node, parts) for pattern in patterns.split("; ")
        ):
            for text in replacements.split("; "):
                for variable in site.variables if "V" in text else [""]:
                    yield cost, meaning, written_at(node, text, V=variable, **parts)


def _starts_a_best(site: Site) -> bool:
    is_number = not any(isinstance(part, ast.Call | ast.Attribute) for part in ast.walk(site.node))
    return is_number and isinstance(site.parent, ast.Assign | ast.Tuple | ast.List)


def _by_part(site: Site, words: Words) -> Iterator[Option]:
    node = site.node
    match node:
        case ast.Name(name):
            yield from ((1, PICK, changed(node, id=other)) for other in alike(name))
            others = words.functions
            if site.field != "func" or name in site.variables:
                others = list(site.variables)
            yield from ((2, VARIABLE, changed(node, id=o)) for o in others if o != name)
            for attribute in words.attributes if name in site.variables else ():
                yield 3, VARIABLE, written_at(node, f"{name}.{attribute}")
        case ast.Attribute(owner, name):
            yield from ((1, CALL, changed(node, attr=other)) for other in alike(name))
            yield from ((2, VARIABLE, changed(node, attr=o)) for o in words.attributes if o != name)
            yield 2, VARIABLE, owner
            yield from ((3, VARIABLE, written_at(node, other)) for other in site.variables)
        case ast.Constant(value):
            values = [c for c in words.constants if isinstance(c, str) == isinstance(value, str)]
            if is_number(value):
                yield 1, SIGN, written_at(node, "-A", A=node)
                values = unique([value + 1, value - 1, *values])
            yield from ((2, NUMBER, changed(node, value=o)) for o in values if o != value)
            yield from ((2, NUMBER, written_at(node, other)) for other in site.variables)
        case ast.Compare(_, [operator]):
            yield from ((1, TEST, changed(node, ops=[o()])) for o in alike(type(operator)))
        case ast.BoolOp(operator, values):
            yield from ((1, TEST, changed(node, op=o())) for o in alike(type(operator)))
            for rest in _one_fewer(values):
                yield 2, TEST, changed(node, values=rest) if rest[1:] else rest[0]
        case ast.BinOp(left, operator, right):
            yield from ((1, FORMULA, changed(node, op=o())) for o in alike(type(operator)))
            yield from ((2, FORMULA, part) for part in (left, right))
            yield 2, FORMULA, changed(node, left=right, right=left)
        case ast.Call(function, arguments, keywords):
            yield from ((1, CALL, changed(node, args=a)) for a in _swapped(arguments))
            yield from ((2, CALL, changed(node, args=a)) for a in _one_fewer(arguments))
            yield from ((2, CALL, changed(node, keywords=k)) for k in _one_fewer(keywords))
            for variable in site.variables:
                yield 2, CALL, changed(node, args=[*arguments, written_at(node, variable)])
            if isinstance(function, ast.Attribute):
                yield 2, CALL, function.value
        case ast.Tuple(items) | ast.List(items) if len(items) < 5:
            yield from ((2, VARIABLE, changed(node, elts=e)) for e in _swapped(items))
            yield from ((2, VARIABLE, changed(node, elts=e)) for e in _one_fewer(items))
        case ast.SetComp(item, loops):
            yield 2, CALL, ast.copy_location(ast.ListComp(item, loops), node)
    if loops := getattr(node, "generators", []):
        yield from ((2, VARIABLE, changed(node, generators=g)) for g in _swapped(loops))
        if loops[-1].ifs:
            yield 2, TEST, changed(node, generators=[*loops[:-1], changed(loops[-1], ifs=[])])
    if isinstance(site.parent, ast.Return | ast.Assign):
        for path, index in product(words.paths, names_in(node)[:2]):
            yield 3, PICK, written_at(node, f"{path}[{index}]")
        if isinstance(node, ast.Attribute | ast.Subscript):
            yield 1, PICK, node.value
    if isinstance(node, ast.Call) or isinstance(site.parent, ast.stmt | ast.BinOp):
        yield from ((3, CALL, written_at(node, f"{f}(A)", A=node)) for f in words.functions)


def _regrouped(node: Any) -> Iterator[Option]:
    """The same symbols in the same order, with a bracket moved."""
    match node:
        case ast.BinOp(ast.BinOp() as inner, _, last):
            yield 1, FORMULA, changed(inner, right=changed(node, left=inner.right, right=last))
    match node:
        case ast.BinOp(_, _, ast.BinOp() as inner):
            yield 1, FORMULA, changed(inner, left=changed(node, right=inner.left))
        case ast.Call(_, [ast.BinOp() as inner]):
            yield 1, FORMULA, changed(inner, left=changed(node, args=[inner.left]))


def _swapped(items: list[Any]) -> Iterator[list[Any]]:
    for a, b in combinations(range(len(items)), 2):
        yield [items[{a: b, b: a}.get(at, at)] for at in range(len(items))]


def _one_fewer(items: list[Any]) -> Iterator[list[Any]]:
    return ([*items[:at], *items[at + 1 :]] for at in range(len(items)))
