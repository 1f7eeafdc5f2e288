"""Editing a syntax tree without changing it, and patterns to match against it."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

from course.exercises.mistakes import Bug

NOT_EDITED = {"ctx", "annotation", "returns", "decorator_list", "exc"}


@dataclass(frozen=True, eq=False)
class Site:
    """A place in a tree. It holds a node, or a block of statements."""

    node: Any
    # The place that holds it, and where: at an index of a block, or in a field of a node.
    holder: Site | None = None
    key: int | str = ""
    # The nearest node above it, and the field of that.
    parent: Any = None
    field: str = ""
    # The outermost function around it, and that function's variables.
    function: Any = None
    variables: Sequence[str] = ()

    def put(self, new: Any) -> ast.Module:
        """The whole tree, with something else in this place."""
        if not (holder := self.holder):
            return cast(ast.Module, new)
        if isinstance(self.key, str):
            return holder.put(changed(holder.node, **{self.key: new}))
        return holder.put([*holder.node[: self.key], new, *holder.node[self.key + 1 :]])

    def walk(self) -> Iterator[Site]:
        """This place and all those inside it."""
        yield self
        node, function, variables = self.node, self.function, self.variables
        if isinstance(node, ast.FunctionDef) and function is None:
            function, variables = node, unique(set_in(node))
        if isinstance(node, list):
            for at, part in enumerate(node):
                yield from Site(part, self, at, self.parent, self.field, function, variables).walk()
        elif isinstance(node, ast.AST):
            for field, part in ast.iter_fields(node):
                if isinstance(part, list | ast.AST) and field not in NOT_EDITED:
                    yield from Site(part, self, field, node, field, function, variables).walk()

    def is_block(self) -> bool:
        is_list = isinstance(self.node, list) and bool(self.node) and bool(self.function)
        return is_list and isinstance(self.node[0], ast.stmt)

    def is_read(self) -> bool:
        """Whether it holds an expression whose value is used, other than a docstring."""
        is_docstring = isinstance(self.node, ast.Constant) and isinstance(self.parent, ast.Expr)
        is_stored = isinstance(getattr(self.node, "ctx", None), ast.Store | ast.Del)
        return isinstance(self.node, ast.expr) and not (is_docstring or is_stored)


@dataclass(frozen=True)
class Edit:
    # 0 mends a sure sign of a bug, and 1 the likeliest other mistakes.
    # Costlier edits are tried only if no cheaper one passes.
    cost: int
    # What to tell the learner: a nudge, or the bug that such an edit mends.
    meaning: str | Bug
    lines: tuple[int, ...]
    site: Site
    new: Any

    @property
    def kind(self) -> tuple[object, ...]:
        return self.cost, self.meaning, self.site.field, type(self.site.node), type(self.new)

    def apply(self) -> ast.Module:
        return self.site.put(self.new)


def changed(node: Any, **fields: Any) -> Any:
    twin = ast.AST.__new__(type(node))
    vars(twin).update(vars(node), **fields)
    return twin


def unique(items: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(items))


def names_in(node: ast.AST, use: Any = ast.expr_context) -> list[str]:
    names = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return unique(name.id for name in names if isinstance(name.ctx, use))


def set_in(node: ast.AST) -> list[str]:
    """Each variable, once for each place that gives it a value."""
    parts = list(ast.walk(node))
    stored = [n.id for n in parts if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return [part.arg for part in parts if isinstance(part, ast.arg)] + stored


@cache
def parsed(text: str) -> Any:
    """An expression, or else a statement."""
    statement = ast.parse(text).body[0]
    return statement.value if isinstance(statement, ast.Expr) else statement


def matches(pattern: Any, node: Any, found: dict[str, Any]) -> bool:
    """In a pattern, a capital letter stands for any expression, which goes into `found`."""
    if isinstance(pattern, ast.Name) and pattern.id.isupper():
        found[pattern.id] = node
        return isinstance(node, ast.expr) and not isinstance(node, ast.Starred)
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, list):
        return len(pattern) == len(node) and all(map(matches, pattern, node, [found] * len(node)))
    if isinstance(pattern, ast.AST):
        return all(matches(p, getattr(node, f), found) for f, p in ast.iter_fields(pattern))
    return bool(pattern == node)


def filled(template: Any, parts: dict[str, Any], like: Any = None) -> Any:
    """A copy in which each name in `parts` is another name or a node, on the line of `like`."""
    if isinstance(template, list):
        return [filled(part, parts, like) for part in template]
    if not isinstance(template, ast.AST):
        return template
    fields = {field: filled(part, parts, like) for field, part in ast.iter_fields(template)}
    if isinstance(template, ast.Name) and template.id in parts:
        if not isinstance(part := parts[template.id], str):
            return changed(part, ctx=template.ctx) if hasattr(part, "ctx") else part
        fields["id"] = part
    return ast.copy_location(type(template)(**fields), like or template)


def written_at(like: Any, text: str, **parts: Any) -> Any:
    return filled(parsed(text), parts, like)
