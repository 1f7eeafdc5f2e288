"""Still pictures of how an agent did: a match, and the report card."""

from __future__ import annotations

from tictactoe.judging.games import Match
from tictactoe.judging.report_card import Blunder, ReportCard, Seat
from widgets.drawing import svg
from widgets.drawing.charts import shares
from widgets.drawing.galleries import captioned, film_strip
from widgets.drawing.picture import Picture, arranged

CARD_WIDTH = 720
BLUNDERS_SHOWN = 5


def match_picture(match: Match) -> Picture:
    counts = [("won", match.wins, "good"), ("drew", match.draws, "neutral")]
    counts.append(("lost", match.losses, "alert"))
    bar = shares([(f"{word} {n:,} ({n / match.games:.1%})", n, style) for word, n, style in counts])
    legend = f"{match.games:,} games, taking turns to start"
    return Picture(f"{match!r}.", bar.body, bar.width, bar.height, legend)


def report_card_picture(card: ReportCard) -> Picture:
    sections = [_seat(card, card.as_x), _seat(card, card.as_o), _blunders(card)]
    if card.tries is None:
        method = "Checked in every position, with every move that it might choose."
    else:
        times = "once" if card.tries == 1 else f"{card.tries} times"
        method = f"Asked for its move {times} in every position."
    description = "; ".join(repr(card).splitlines()[1:])
    title = f"Report card for {card.name}: {card.verdict}."
    return Picture(title, *arranged(sections, gap=10), method, description)


def _section(heading: str, style: str, words: str, parts: list[Picture], gap: float) -> Picture:
    body = svg.path("grid", "M", 0, 0, "H", CARD_WIDTH) + svg.text(0, 21, heading, f"bold {style}")
    lines, height = svg.paragraph(84, 8, words, CARD_WIDTH - 84)
    row, _, row_height = arranged(parts, gap)
    body += lines + (svg.moved(84 if len(parts) < 9 else 0, height + 14, row) if parts else "")
    return Picture("", body, CARD_WIDTH, height + 8 + (row_height + 6 if parts else 0))


def _seat(card: ReportCard, seat: Seat) -> Picture:
    loss = seat.shortest_loss
    words = f"{'✗' if loss else '✓'} {card.describe(seat).capitalize()}."
    words += " Its shortest loss:" if loss else ""
    return _section(
        f"As {seat.mark}", seat.mark.lower(), words, film_strip(loss) if loss else [], 12
    )


def _blunders(card: ReportCard) -> Picture:
    if not card.blunders:
        words = f"✓ None in the {card.positions:,} unfinished positions."
        return _section("Blunders", "", words, [], 0)
    words = (
        f"✗ It can throw away a win or a draw in {len(card.blunders):,} of the {card.positions:,}"
        " unfinished positions. Here are the earliest (? its move, ✓ a right one):"
    )
    unlike: dict[object, Blunder] = {}
    for blunder in card.blunders:
        unlike.setdefault(blunder.board.canonical()[0], blunder)
        if len(unlike) == BLUNDERS_SHOWN:
            break
    parts = [
        captioned(
            blunder.board,
            f"{blunder.board.to_move} to move",
            102,
            labels=dict.fromkeys(blunder.played, "?") | dict.fromkeys(blunder.best, "✓"),
            best=blunder.best,
        )
        for blunder in unlike.values()
    ]
    return _section("Blunders", "", words, parts, 20)
