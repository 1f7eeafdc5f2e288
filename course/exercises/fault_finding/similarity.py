"""How much nearer to our solution an edit brings an answer, whatever its variables are called."""

import ast
from collections import Counter
from functools import lru_cache
from typing import Any

from course.exercises.fault_finding.syntax import Edit, Site, sites_of

# A node, with the kind of node that holds it and the place where: `-` as the value of a return.
Joint = tuple[str, str, str]
# What is lost for each joint that the solution lacks, where one that it has gains 1.
STRAY = 0.3


class Likeness:
    def __init__(self, answer: ast.Module, solution: ast.Module) -> None:
        self._theirs, self._ours = (_joints(sites_of(tree)[0], tree) for tree in (answer, solution))

    def gain(self, edit: Edit) -> float:
        change = _joints(edit.site, edit.new)
        change.subtract(_joints(edit.site, edit.site.node))
        return sum(
            self._worth(joint, self._theirs[joint] + more) - self._worth(joint, self._theirs[joint])
            for joint, more in change.items()
            if more
        )

    def _worth(self, joint: Joint, count: int) -> float:
        return min(count, self._ours[joint]) if joint in self._ours else -STRAY * count


def _joints(site: Site, node: Any) -> Counter[Joint]:
    nodes, parent = node if isinstance(node, list) else [node], _kind(site.parent)
    return Counter(joint for part in nodes for joint in _held(parent, site.field, part))


@lru_cache(maxsize=4000)
def _held(parent: str, field: str, node: Any) -> tuple[Joint, ...]:
    found = [(parent, field, kind := _kind(node))]
    for name, value in ast.iter_fields(node):
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, ast.expr | ast.stmt | ast.comprehension | ast.keyword):
                found += _held(kind, name, part)
    return tuple(found)


def _kind(node: Any) -> str:
    match node:
        case ast.Attribute(_, name) | ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return f"{type(node).__name__} {name}"
        case ast.Constant(value):
            return repr(value)
    operators = getattr(node, "ops", [getattr(node, "op", node)])
    return type(node).__name__ + type(operators[0]).__name__
