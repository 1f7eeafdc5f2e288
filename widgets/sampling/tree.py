"""Drawing an MCTS tree: the path of this iteration, and the most visited branches."""

import heapq
from itertools import count
from math import sqrt

from tictactoe.sampling.mcts import Node
from widgets.drawing import svg
from widgets.drawing.glyphs import Glyphs
from widgets.drawing.picture import WIDEST, Picture, notice
from widgets.sampling.moment import BACKPROPAGATION, EXPANSION, SIMULATION, Moment, tally_text
from widgets.tree.layout import NO_GRAPHVIZ, NoGraphviz, centres, spread

LABELS_WIDTH, GAP, BELOW, EDGE = 76, 6, 30, 17
BUDGETS = (30, 25, 21, 17, 14, 11, 8, 5, 1)
DEEPEST = 5


def _by_visits(moment: Moment) -> list[Node]:
    """Nodes in the order of their claim to a place: the root's children, then by visits."""
    history, done, order = moment.history, moment.iteration, count()
    ranked: list[Node] = []
    queue = [(False, 0, next(order), 0, history.root)]
    while queue and len(ranked) < BUDGETS[0]:
        _, _, _, depth, node = heapq.heappop(queue)
        ranked.append(node)
        children = history.children(node, done) if depth < DEEPEST else []
        for child in children:
            is_late = depth > 0 or len(children) > 9
            visits = history.tally(child, done)[0]
            heapq.heappush(queue, (is_late, -visits, next(order), depth + 1, child))
    return ranked


def _placed(moment: Moment, glyphs: Glyphs) -> dict[Node, tuple[int, int]]:
    """Each shown node's x and depth. It is the same for all four phases, so nothing jumps."""
    ranked = _by_visits(moment)
    for budget in BUDGETS:
        shown = {*ranked[:budget], *moment.round.full_path}
        nodes, parents = [(moment.history.root, 0)], list[int | None]([None])
        for index, (node, depth) in enumerate(nodes):
            for child in moment.history.children(node, moment.iteration):
                if child in shown:
                    nodes.append((child, depth + 1))
                    parents.append(index)
        xs = centres(tuple(parents), glyphs.column, GAP)
        if LABELS_WIDTH + max(xs) + glyphs.column / 2 <= WIDEST:
            break
    xs = spread(xs, glyphs.column, WIDEST - LABELS_WIDTH)
    return {node: (LABELS_WIDTH + x, depth) for (node, depth), x in zip(nodes, xs, strict=True)}


def tree_picture(moment: Moment) -> Picture:
    root = moment.history.root
    glyphs = moment.glyphs
    try:
        places = _placed(moment, glyphs)
    except NoGraphviz:
        return notice(NO_GRAPHVIZ.replace("is text", "is left out"))
    pitch, edges, nodes = glyphs.height + BELOW + EDGE, "", ""
    all_visits = max(1, moment.tally(root)[0])
    present = [root] + [c for node in places for c in moment.children(node) if c in places]
    for node in present:
        x, depth = places[node]
        hidden = sum(
            1 + moment.history.size(child, moment.iteration)
            for child in moment.children(node)
            if child not in places
        )
        left, top = x - glyphs.width / 2, depth * pitch
        nodes += svg.moved(left, top, _node(moment, node, depth, glyphs, hidden), "node")
        start = top + glyphs.height + (BELOW + 2 if hidden else 19)
        for child in moment.children(node):
            if child in places:
                to, end = places[child][0], top + pitch
                width = 1 + 10 * sqrt(moment.tally(child)[0] / all_visits)
                style = "good-line" if child in moment.path else "trunk"
                curve = x, end - 6, to, start + 8, to, end
                edges += svg.path(style, "M", x, start + 4, "C", *curve, stroke_width=width)
    depths = range(1, 1 + max(places[node][1] for node in present))
    for depth in depths:
        y, mover = depth * pitch + glyphs.height / 2, moment.mover(depth - 1)
        label = f"{mover} moved" if len(mover) < 4 else mover
        nodes += svg.text(0, y - 3, label, f"bold {moment.colour(depth - 1)}", 12)
        nodes += svg.text(0, y + 12, f"{mover}'s scores" if len(mover) < 4 else "moved", "soft", 11)
    width = max(x for x, _ in places.values()) + glyphs.column / 2
    height = (1 + max(depth for _, depth in places.values())) * pitch - EDGE
    return Picture("", edges + nodes, width, height)


def _node(moment: Moment, node: Node, depth: int, glyphs: Glyphs, hidden: int) -> str:
    drawn = svg.moved(3, 3, glyphs.outline(node, "card")) if hidden else ""
    drawn += glyphs.draw(node)
    is_focus = node is moment.path[-1] or moment.phase not in (EXPANSION, SIMULATION)
    if node in moment.path and is_focus:
        drawn += glyphs.outline(node, "here")
    words, middle, y = tally_text(moment.tally(node)), glyphs.width / 2, glyphs.height + 16
    size = min(12, (glyphs.column + 2) / svg.text_width(words, 1.12))
    if moment.phase == BACKPROPAGATION and node in moment.path:
        drawn += svg.rect(middle - glyphs.column / 2, y - 12, glyphs.column, 16, "last", 3)
    drawn += svg.text(
        middle, y, words, f"middle bold {moment.colour(depth - 1) if depth else 'soft'}", size
    )
    return drawn + (svg.text(middle, y + 13, f"⊞ {hidden:,}", "middle soft", 10) if hidden else "")
