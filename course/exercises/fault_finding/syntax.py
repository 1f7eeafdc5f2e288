"""Editing a syntax tree without changing it, and patterns to match against it."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from course.exercises.mistakes import Bug

# Gives the whole tree, with something else in one place.
Put = Callable[[Any], ast.Module]


@dataclass(frozen=True)
class Site:
    """A place in a tree. It holds a node, or a block of statements."""

    node: Any
    put: Put
    parent: Any = None
    field: str = ""
    # The outermost function around it, and that function's variables.
    function: Any = None
    variables: tuple[str, ...] = ()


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


def sites(site: Site) -> Iterator[Site]:
    """This place and all those inside it."""
    yield site
    node, function, variables = site.node, site.function, site.variables
    if isinstance(node, ast.FunctionDef) and function is None:
        function, variables = node, variables_of(node)
    if isinstance(node, list):
        for at, part in enumerate(node):
            put = partial(_put_item, site, at)
            yield from sites(Site(part, put, site.parent, site.field, function, variables))
    elif isinstance(node, ast.AST):
        for field, part in ast.iter_fields(node):
            if isinstance(part, list | ast.AST) and field not in _NOT_EDITED:
                put = partial(_put_field, site, field)
                yield from sites(Site(part, put, node, field, function, variables))


_NOT_EDITED = {"ctx", "annotation", "returns", "decorator_list", "exc"}


def _put_item(site: Site, at: int, new: Any) -> Any:
    return site.put([*site.node[:at], new, *site.node[at + 1 :]])


def _put_field(site: Site, field: str, new: Any) -> Any:
    return site.put(changed(site.node, **{field: new}))


def sites_of(tree: ast.AST) -> list[Site]:
    return list(sites(Site(tree, lambda whole: whole)))


def is_block(site: Site) -> bool:
    is_list = isinstance(site.node, list) and bool(site.node) and bool(site.function)
    return is_list and isinstance(site.node[0], ast.stmt)


def is_read(site: Site) -> bool:
    """Whether it holds an expression whose value is used, other than a docstring."""
    node = site.node
    is_docstring = isinstance(node, ast.Constant) and isinstance(site.parent, ast.Expr)
    is_stored = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    return isinstance(node, ast.expr) and not (is_docstring or is_stored)


def names_in(node: ast.AST, use: Any = ast.expr_context) -> list[str]:
    found = (n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use))
    return list(dict.fromkeys(found))


def set_in(node: ast.AST) -> list[str]:
    """Each variable, once for each place that gives it a value."""
    parts = list(ast.walk(node))
    stored = [n.id for n in parts if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return [part.arg for part in parts if isinstance(part, ast.arg)] + stored


def variables_of(node: ast.AST) -> tuple[str, ...]:
    return tuple(dict.fromkeys(set_in(node)))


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
