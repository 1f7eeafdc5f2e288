"""All the small edits of a program, the likeliest first."""

import ast
from typing import Any

from course.exercises.fault_finding.rearranging import rearrangements
from course.exercises.fault_finding.rewriting import Words, rewrites
from course.exercises.fault_finding.solution_edits import Donor
from course.exercises.fault_finding.syntax import Edit, is_block, is_read, names_in, sites_of


def small_edits(tree: ast.Module, solution: ast.Module, most: int = 3) -> list[Edit]:
    """Those up to that cost, which need no piece of the solution."""
    words, edits = _words_of(tree, solution), list[Edit]()
    for site in sites_of(tree):
        if is_block(site):
            edits += rearrangements(site)
        elif is_read(site):
            edits += rewrites(site, words, most)
    return sorted((edit for edit in edits if edit.cost <= most), key=lambda edit: edit.cost)


def borrowed_edits(tree: ast.Module, solution: ast.Module) -> list[Edit]:
    donor = Donor(solution)
    edits = [edit for site in sites_of(tree) for edit in donor.edits(site)]
    helpers = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    return sorted((e for e in edits if not _bypasses(e, helpers)), key=lambda edit: edit.cost)


def _bypasses(edit: Edit, helpers: set[str]) -> bool:
    """Whether it throws away work done elsewhere, which is where the fault may be."""
    if isinstance(old := edit.site.node, list):
        return False
    is_result = isinstance(old, ast.Name) and isinstance(edit.site.parent, ast.Return)
    return is_result or bool(helpers & set(names_in(old)) - set(names_in(edit.new)))


def _words_of(*trees: ast.Module) -> Words:
    nodes = [site.node for tree in trees for site in sites_of(tree)]
    constants = [node.value for node in nodes if isinstance(node, ast.Constant)] + [*"XO."]
    called = [node.func for node in nodes if isinstance(node, ast.Call)]

    def unique(items: Any) -> list[Any]:
        return list(dict.fromkeys(items))

    return Words(
        unique(
            [node.name for node in trees[0].body if isinstance(node, ast.FunctionDef)]
            + [node.id for node in called if isinstance(node, ast.Name)]
        ),
        unique(node.attr for node in nodes if isinstance(node, ast.Attribute)),
        unique(value for value in constants if len(str(value)) < 9),
        unique(ast.unparse(n) for n in nodes if getattr(n, "attr", "") in ("moves", "children")),
    )
