"""Edits of a block of statements: moving one, dropping one, or changing what kind it is."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from course.exercises.fault_finding import edit_hints
from course.exercises.fault_finding.edit_hints import EXTRA, FORMULA, MISSING, PLACE, TEST, VARIABLE
from course.exercises.fault_finding.rewriting import alike
from course.exercises.fault_finding.syntax import (
    Edit,
    Site,
    changed,
    filled,
    names_in,
    set_in,
    written_at,
)
from course.exercises.mistakes import RETURNS_NONE, Bug

Block = list[Any]
# A cost, a meaning, the statement to mark, and the new block.
Option = tuple[int, str | Bug, Any, Block]
LOOPS = ast.For | ast.While
JUMPS = ast.Break | ast.Continue | ast.Return


def rearrangements(site: Site) -> Iterator[Edit]:
    block = site.node
    for at, this in enumerate(block):
        before, after = block[:at], block[at + 1 :]
        options = [*_moved(before, this, after), *_renamed_in_loop(site, before, this, after)]
        options += _kept_from_loop(before, this, after)
        options += [(c, m, this, [*before, *new, *after]) for c, m, new in _recast(site, this)]
        for cost, meaning, marked, new in options:
            yield Edit(cost, meaning, (marked.lineno,), site, _or_pass(new, this))
    yield from _fresh_defaults(site)
    yield from _kept_up_to_date(site)


def _or_pass(block: Block, like: Any) -> Block:
    return block or [written_at(like, "pass")]


def _moved(before: Block, this: Any, after: Block) -> Iterator[Option]:
    for skipped in range(1, len(after) + 1):
        yield min(skipped + 1, 3), PLACE, this, [*before, *after[:skipped], this, *after[skipped:]]
    for skipped in range(2, len(before) + 1):
        yield 3, PLACE, this, [*before[:-skipped], this, *before[-skipped:], *after]
    if isinstance(this, ast.FunctionDef) or not (body := getattr(this, "body", None)):
        return

    def holding(block: Block, **more: Any) -> Any:
        return changed(this, body=_or_pass(block, this), **more)

    is_loop, last = isinstance(this, LOOPS), body[-1]
    for at, inner in enumerate(body):
        rest = holding([*body[:at], *body[at + 1 :]])
        yield 2, PLACE, inner, [*before, inner, rest, *after]
        yield 2, PLACE, inner, [*before, holding(body[:at]), *body[at:], *after]
    # A return that ends every round of a loop: bare, or as the `else` of its last test.
    if is_loop and isinstance(last, ast.Return):
        yield 0, edit_hints.RETURNS_IN_LOOP, last, [*before, holding(body[:-1]), last]
    if is_loop and isinstance(last, ast.If) and (ending := last.orelse):
        meaning = edit_hints.RETURNS_IN_LOOP if isinstance(ending[-1], ast.Return) else PLACE
        shorter = holding([*body[:-1], changed(last, orelse=[])])
        yield 1, meaning, ending[-1], [*before, shorter, *ending, *after]
    for count in range(1, len(after) + 1):
        yield 1, PLACE, after[0], [*before, holding(body + after[:count]), *after[count:]]
        if isinstance(this, ast.If) and not this.orelse:
            yield 2, PLACE, after[0], [*before, holding(body, orelse=after[:count]), *after[count:]]
    for earlier in before:
        if is_loop and isinstance(earlier, ast.Assign):
            yield 1, edit_hints.NOT_RESET, earlier, [*before, holding([earlier, *body]), *after]


def _recast(site: Site, this: Any) -> Iterator[tuple[int, str | Bug, Block]]:
    """What may stand in its place."""
    yield 2, EXTRA, []
    match this:
        case ast.Assign([target], value) if not isinstance(target, ast.Tuple):
            is_total = _repeats(site, this) and not set(names_in(target)) & set(names_in(value))
            added = written_at(this, "A += B", A=target, B=value)
            yield (1, edit_hints.OVERWRITES, [added]) if is_total else (2, FORMULA, [added])
            if isinstance(target, ast.Name) and "self" in site.variables:
                yield 2, VARIABLE, [written_at(this, f"self.{target.id} = B", B=value)]
        case ast.AugAssign(target, operator, value):
            yield 1, FORMULA, [written_at(this, "A = B", A=target, B=value)]
            yield from ((1, FORMULA, [changed(this, op=o())]) for o in alike(type(operator)))
        case ast.Expr(ast.Call(ast.Attribute(owner, "append"), [item])):
            yield 2, FORMULA, [written_at(this, "A[:] = [B]", A=owner, B=item)]
        case ast.Expr(ast.Attribute() as method):
            yield 1, edit_hints.NOT_CALLED, [changed(this, value=written_at(this, "F()", F=method))]
        case ast.Expr(ast.Call() as call):
            yield 2, RETURNS_NONE, [written_at(this, "return A", A=call)]
            for name in site.variables:
                yield 2, edit_hints.RESULT_DROPPED, [written_at(this, f"{name} = A", A=call)]
        case ast.If(test, body, otherwise):
            if not any(isinstance(part, JUMPS) for part in ast.walk(this)):
                loop = ast.copy_location(ast.While(test, body, otherwise), this)
                yield 1, edit_hints.ONLY_ONCE, [loop]
            yield 2, TEST, body
            if otherwise:
                yield 2, EXTRA, [changed(this, orelse=[])]
                yield 2, PLACE, [changed(this, orelse=[]), *otherwise]
        case ast.Break() | ast.Continue() | ast.Return():
            yield from ((2, PLACE, [written_at(this, text)]) for text in ("break", "continue"))
    if isinstance(this, ast.Assign | ast.For):
        yield from ((2, VARIABLE, [new]) for new in _retargeted(this, site.variables))


def _repeats(site: Site, this: Any) -> bool:
    return any(
        this in ast.walk(part) for part in ast.walk(site.function) if isinstance(part, LOOPS)
    )


def _retargeted(this: Any, variables: Sequence[str]) -> Iterator[Any]:
    target = this.target if isinstance(this, ast.For) else this.targets[0]
    names = names_in(target, ast.Store)
    swaps = [{a: b, b: a} for a in names for b in (names if names[1:] else variables) if a != b]
    for new in (filled(target, swap) for swap in swaps):
        yield changed(this, target=new, targets=[new])


def _renamed_in_loop(site: Site, before: Block, this: Any, after: Block) -> Iterator[Option]:
    """`state = state.play(move)` gets a name of its own, for the rest of the round."""
    if not isinstance(site.parent, ast.For) or not isinstance(this, ast.Assign | ast.AugAssign):
        return
    fresh = {name: f"new_{name}" for name in names_in(this, ast.Store)}
    if isinstance(this, ast.AugAssign):
        read = written_at(this, "A", A=this.target)
        value = ast.copy_location(ast.BinOp(read, this.op, this.value), this)
        own = written_at(this, "A = B", A=filled(this.target, fresh), B=value)
    else:
        own = changed(this, targets=filled(this.targets, fresh))
    if set(fresh) & set(names_in(own.value)) and after:
        yield 1, edit_hints.CHANGED_IN_LOOP, this, [*before, own, *filled(after, fresh)]


def _kept_from_loop(before: Block, this: Any, after: Block) -> Iterator[Option]:
    """The loop works on a copy of a variable, so that what follows sees its first value."""
    later = {name for statement in after for name in names_in(statement, ast.Load)}
    for part in ast.walk(this) if isinstance(this, LOOPS) else ():
        match part:
            case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)) if name in later:
                copy = written_at(this, f"new_{name} = {name}")
                loop = filled(this, {name: f"new_{name}"})
                yield 1, edit_hints.FIRST_VALUE_LOST, part, [*before, copy, loop, *after]


def _fresh_defaults(site: Site) -> Iterator[Edit]:
    if not isinstance(function := site.parent, ast.FunctionDef):
        return
    given = function.args
    for argument, default in zip(given.args[::-1], given.defaults[::-1], strict=False):
        if isinstance(default, ast.List | ast.Dict | ast.Call):
            for text in ("A = B", "A = B if A is F.__defaults__[-1] else A"):
                fresh = written_at(default, text, A=argument.arg, B=default, F=function.name)
                block = [fresh, *site.node]
                yield Edit(0, edit_hints.SHARED_DEFAULT, (default.lineno,), site, block)


def _kept_up_to_date(site: Site) -> Iterator[Edit]:
    block, last = site.node, site.node[-1]
    match site.parent:
        case ast.If(ast.Compare(left, [ast.Gt() | ast.GtE() | ast.Lt() | ast.LtE()], [right])):
            for best, value in ((left, right), (right, left)):
                if isinstance(best, ast.Name):
                    new = [written_at(last, "A = B", A=best, B=value), *block]
                    is_stuck = set_in(site.function).count(best.id) == 1
                    meaning = edit_hints.NOT_UPDATED if is_stuck else MISSING
                    yield Edit(1 if is_stuck else 2, meaning, (site.parent.lineno,), site, new)
            for name in site.variables:
                reset = written_at(last, "if A > B: V = []", A=left, B=right, V=name)
                lines = site.parent.lineno, block[0].lineno
                for first in (reset, *reset.body):
                    yield Edit(3, MISSING, lines, site, [first, *block])
    is_end = isinstance(site.parent, ast.FunctionDef)
    for text in [f"return {name}" for name in site.variables] if is_end else ["break", "continue"]:
        yield Edit(2, MISSING, (last.end_lineno,), site, [*block, written_at(last, text)])
