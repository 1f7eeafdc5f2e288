"""The picture that each of tictactoe's objects shows in a notebook."""

from __future__ import annotations

from tictactoe.game import Board, NumberTree
from tictactoe.judging.games import Game
from tictactoe.judging.report_card import ReportCard
from tictactoe.judging.sample_card import SampleCard
from tictactoe.judging.standings import Match, Tournament
from tictactoe.tracing.nodes import Trace
from tictactoe.tracing.outline import GameOutline, SearchOutline
from widgets.drawing.any_game import any_game_picture
from widgets.drawing.galleries import board_picture, game_picture
from widgets.drawing.picture import WIDEST, Picture, arranged
from widgets.drawing.results import (
    match_picture,
    report_card_picture,
    sample_card_picture,
    tournament_picture,
)
from widgets.live.view import LiveView
from widgets.tree.scene import Scene


def picture_of(thing: object) -> Picture | None:
    match thing:
        case Picture():
            return thing
        case LiveView():
            return thing.picture()
        case Board():
            return board_picture(thing)
        case NumberTree():
            return Scene(GameOutline(thing)).still()
        case Trace():
            return Scene(SearchOutline(thing)).still()
        case Game():
            return (game_picture if isinstance(thing.start, Board) else any_game_picture)(thing)
        case Match():
            return match_picture(thing)
        case Tournament():
            return tournament_picture(thing)
        case ReportCard():
            return report_card_picture(thing)
        case SampleCard():
            return sample_card_picture(thing)
    return None


def bundle(thing: object) -> dict[str, str] | None:
    picture = picture_of(thing)
    return picture._repr_mimebundle_() | {"text/plain": repr(thing)} if picture else None


def side_by_side(*things: object, title: str = "") -> Picture:
    """Boards, traces, views or pictures in one picture. Wide ones go one below another."""
    parts = []
    for thing in things:
        if (picture := picture_of(thing)) is None:
            raise ValueError(f"a {type(thing).__name__} has no picture to set beside another")
        parts.append(picture.framed(WIDEST / max(1, min(3, len(things))) - 24))
    return Picture(title, *arranged(parts), description=" ".join(part.alt for part in parts))
