"""Playing a game that is not a board: as sticks, or as text with a button for each move."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tictactoe.agents.base import Scores
from tictactoe.game.state import Move, legal_moves
from tictactoe.words import text_of
from widgets.board.sticks import has_sticks, heaps_drawing, taking
from widgets.board.table import SIDES
from widgets.board.view import GameView
from widgets.drawing import svg
from widgets.drawing.boards import favourites
from widgets.drawing.charts import shortened
from widgets.drawing.picture import Picture, arranged
from widgets.live.screen import Screen


class AnyGameView(GameView):
    def _on_move(self, index: str) -> None:
        self._choose(lambda: legal_moves(self._table.state)[int(index)])

    def _on_leave(self, key: str) -> None:
        heap, left = map(int, key.split())
        self._choose(lambda: (heap, self._table.state.heaps[heap] - left))

    def _notes(self) -> list[str]:
        table, start = self._table, self._table.game.start
        notes = [
            f"{table.name(table.mark_at(ply))} {deed(start, move)}."
            for ply, move in list(enumerate(table.game.moves))[-2:]
        ]
        if not notes and has_sticks(start) and table.humans:
            notes = ["Click a stick to take it and all those to its right."]
        return notes + self._about_scores(SIDES[table.mover])

    def _screen(self) -> Screen:
        table, state = self._table, self._table.state
        # After an agent has failed, a click asks it again.
        is_inviting = not table.is_over and (not table.agent_to_move or self._problem)
        moves = legal_moves(state) if is_inviting or self._scores else ()
        drawing = state_drawing(state, table.game.start, moves, self._scores)
        tally = self._tally() * bool(table.score.total())
        return Screen(
            Picture(self._status("Your move."), *drawing, tally, text_of(state)),
            self._settings(SIDES),
            self._buttons(),
            notes=self._notes(),
            problem=self._forfeit(),
            stays_open=self._is_only_scoring,
            stamp=f"{id(type(state))} {table.game.moves}",
            beside=has_sticks(table.game.start),
        )


def deed(start: Any, move: Move) -> str:
    return f"took {taking(move)}" if has_sticks(start) else f"played {move}"


def state_drawing(
    state: Any, start: Any, moves: Sequence[Move] = (), scores: Scores | None = None
) -> tuple[str, float, float]:
    """Markup, width and height. Each of `moves` can be clicked."""
    if has_sticks(start) and has_sticks(state):
        return heaps_drawing(state.heaps, start.heaps, moves, scores)
    buttons = []
    for index, move in enumerate(moves):
        label = shortened(str(move), 24) + (f": {scores.labels[move]}" if scores else "")
        style = "middle bold" if scores and move in favourites(scores) else "middle"
        width = svg.text_width(label, 13) + 22
        face = svg.rect(0, 0, width, 28, "card", 5) + svg.text(width / 2, 19, label, style)
        area = svg.rect(0, 0, width, 28, "unseen inviting", 5)
        buttons.append(Picture("", face + svg.hotspot("move", index, label, area), width, 28))
    lines = [shortened(line, 60) for line in text_of(state).splitlines()[:30]]
    top, (drawn, width, height) = 26 * len(lines) + 14, arranged(buttons, 6)
    body = svg.typed(0, 2, lines, 20, 26) + svg.moved(0, top, drawn)
    return body, max([width, *(12.2 * len(line) for line in lines)]), top + height
