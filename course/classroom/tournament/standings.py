"""A class tournament's results, as a page with replays and as a table."""

import csv
import io
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from course.classroom.tournament.entrants import Entrant, Terms
from course.pages import as_text, page
from tictactoe.judging.standings import Match
from tictactoe.judging.swiss import Swiss
from tictactoe.text import counted, listed
from widgets.drawing.svg import escape
from widgets.drawing.theme import PALETTE

HERE = Path(__file__).parent
HEADINGS = ["place", "entrant", "rating", "points", "won", "drawn", "lost", "forfeits", "could be"]


class Standings:
    def __init__(
        self,
        swiss: Swiss,
        rounds: list[list[Match]],
        entrants: dict[str, Entrant],
        barred: dict[str, str],
        terms: Terms,
        openings: int,
    ) -> None:
        self._swiss, self._entrants, self._barred = swiss, entrants, barred
        self._terms, self._openings = terms, openings
        self._likely = dict.fromkeys(swiss.points, (1, len(swiss.points)))
        self._likely |= swiss.tournament.likely_places
        self._games = [
            game for at, matches in enumerate(rounds, 1) for m in matches for game in _games(at, m)
        ]

    def _rows(self) -> list[tuple[list[Any], str]]:
        """Each entrant's figures, and why it first forfeited."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        reasons: dict[str, str] = {}
        for game in self._games:
            for name in game["players"]:
                result = {None: "drawn", name: "won"}.get(game["winner"], "lost")
                counts[name][result] += 1
                if result == "lost" and game["forfeit"]:
                    counts[name]["forfeits"] += 1
                    reasons.setdefault(name, f"In round {game['round']} it {game['forfeit']}.")
        places: dict[tuple[float, float], int] = {}
        rows = []
        for number, (name, rating) in enumerate(self._swiss.ratings().items(), 1):
            score = rating, self._swiss.points[name]
            figures = [*(f"{x:g}" for x in score), *(counts[name][key] for key in HEADINGS[4:8])]
            place = places.setdefault(score, number)
            best, *_, worst = sorted([place, *self._likely[name]])
            likely = f"{best} to {worst}" if best < worst else place
            rows.append(([place, name, *figures, likely], reasons.get(name, "")))
        return rows

    def doubts(self) -> list[str]:
        """Whether chance, or a clock, could change the places."""
        rivals = [name for name in self._swiss.ratings() if self._likely[name][0] == 1]
        chance = "Chance could change the places: with other openings,"
        if rivals[1:]:
            chance += f" {_some(rivals)} could each be first."
        elif any(best < worst for best, worst in self._likely.values()):
            chance += " some below the first could differ."
        else:
            chance = "The places are too far apart for chance to be likely to change them."
        timed = [name for name in self._swiss.points if self._entrants[name].may_read_a_clock]
        late = {
            name
            for game in self._games
            for name in game["players"]
            if name != game["winner"] and game["forfeit"] == Entrant.overran
        }
        causes = [f"{_some(timed)} may think by the clock"] if timed else []
        causes += [f"{_some(sorted(late))} ran out of time"] if late else []
        if not causes:
            return [chance, "No engine was seen to read a clock, or ran out of time."]
        return [chance, f"A clock could change them on another machine: {', and '.join(causes)}."]

    def leaders(self, count: int) -> list[str]:
        return [
            f"{place:3}  {rating:>5}  {name}"
            for (place, name, rating, *_), _ in self._rows()[:count]
        ]

    def csv(self) -> str:
        writer = csv.writer(table := io.StringIO())
        writer.writerow([*HEADINGS, "file", "notes"])
        barred = [
            (["", name, *[""] * 7], f"Could not play: {why}.") for name, why in self._barred.items()
        ]
        for (place, name, *figures), note in self._rows() + barred:
            file = self._entrants[name].file
            writer.writerow([place, as_text(name), *figures, as_text(file), as_text(note)])
        return "\ufeff" + table.getvalue()

    def page(self) -> str:
        terms, rules, swiss = self._terms, self._terms.start.rules, self._swiss
        body = "<h1>Standings</h1>"
        body += (
            f"<p>{len(swiss.points)} engines played {counted(swiss.rounds, 'round')},"
            f" with {terms.seconds:g} s of CPU time or {terms.budget:,} nodes a move."
            " In each round two meet,"
            f" and play both sides of an opening of {counted(self._openings, 'random move')}. A win"
            " is 1 point and a draw is ½. Places go by an Elo rating, which weighs whom you met."
            + " A round that you sat out earns 1." * bool(swiss.rests)
            + " <b>Click a name to see its games.</b></p>"
        )
        body += f"<p>{escape(' '.join(self.doubts()))} “Could be” has the places that an engine"
        body += " gets in 95% of redrawings of these results.</p><table><tr>"
        body += "".join(f"<th>{heading.capitalize()}</th>" for heading in HEADINGS) + "</tr>"
        for (place, name, *figures), _ in self._rows():
            cells = [place, f'<button class="entrant">{escape(name)}</button>', *figures]
            body += f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
        body += "</table>" + "<h2>Could not play</h2>" * bool(self._barred)
        for name, why in self._barred.items():
            body += f"<p><b>{escape(name)}</b>: {escape(why)}.</p>"
        record = {"columns": rules.columns, "size": rules.size, "opening": self._openings}
        data = json.dumps(record | {"games": self._games}, separators=(",", ":"))
        data = data.replace("<", "\\u003c")
        body += f'<script type="application/json" id="record">{data}</script>'
        body += (HERE / "replay.html").read_text(encoding="utf-8")
        colours = "".join(f"--{n}: light-dark({a}, {b});" for n, (a, b) in PALETTE.items())
        return page("Standings", body, f":root {{ {colours} }}")


def _some(names: list[str]) -> str:
    return listed([*names[:5], f"{len(names) - 5} more"] if names[6:] else names)


def _games(number: int, match: Match) -> list[dict[str, Any]]:
    games, forfeits = [], list(match.forfeits)
    for at, game in enumerate(match.replays):
        players, end = match.names[:: -1 if at % 2 else 1], game.end
        # Whoever is to move at the end has lost, on the board or by forfeit.
        winner = None if end.outcome == 0 else players[1 - len(game.moves) % 2]
        forfeit = forfeits.pop(0).reason if end.outcome is None else ""
        line = sorted({square for line in end.winning_lines for square in line})
        result = {"winner": winner, "forfeit": forfeit, "line": line}
        games.append({"round": number, "players": players, "moves": game.moves, **result})
    return games
