"""Right searches as students write them, put together from one choice of each kind."""

from dataclasses import dataclass, fields
from itertools import product
from textwrap import indent

CHOICES = {
    # Whose values the recursion passes up.
    "side": ["mover", "color", "X", "O", "root"],
    # How a search for one side knows whose turn it is.
    "turn": ["to_move", "flag", "twins", "dispatch"],
    "cut": ["none", "soft", "hard"],
    "result": ["value", "value, move", "move, value", "dict"],
    "win": ["1", "10", "inf", "10 - ply"],
    "top": ["itself", "turned", "move", "sorted move"],
    "home": ["function", "method", "holder"],
    "names": ["alpha beta", "floor ceiling"],
    "extra": ["none", "eager", "ranked", "cache", "memo"],
}
PACKED = {
    "value": ("{v}", ""),
    "value, move": ("({v}, {m})", "[0]"),
    "move, value": ("({m}, {v})", "[1]"),
    "dict": ("dict(move={m}, score={v})", "['score']"),
}
TOOLS = """
from functools import cache
from math import inf

calls, memo = [], {}

class Node:
    def __init__(self, board):
        self.board = board

    def after(self, move):
        return Node(self.board.play(move))

def promise(board):
    return sum(board[square] == "X" for square in (1, 3, 5))
"""


@dataclass(frozen=True)
class Form:
    side: str = "mover"
    turn: str = "to_move"
    cut: str = "soft"
    result: str = "value"
    win: str = "1"
    top: str = "itself"
    home: str = "function"
    names: str = "alpha beta"
    extra: str = "none"

    @property
    def is_sound(self):
        """Whether these choices make a right search, and one that no other choices make."""
        return not (
            (self.is_negamax and self.turn != "to_move")
            or (self.cut == "none" and self.names != "alpha beta")
            or (self.extra == "memo" and self.cut != "none")
            or (self.extra == "cache" and self.home == "holder")
        )

    @property
    def is_negamax(self):
        return self.side in ("mover", "color")

    def __str__(self):
        return "; ".join(getattr(self, field.name) for field in fields(self))

    def build(self):
        """A namespace with the search as `top`. `calls` lists each position that it searched."""
        space = {"__name__": "notebook"}
        exec(compile(self.source(), "<cell>", "exec"), space)
        return space

    def source(self):
        if self.is_negamax or self.turn in ("to_move", "flag"):
            parts = [self._function("search", None)]
        else:
            parts = [self._function("max_value", True), self._function("min_value", False)]
        if self.turn == "dispatch":
            high, low = (self._call(name, "at") for name in ("max_value", "min_value"))
            body = f"{self._opening()}return {high} if {self._is_max()} else {low}\n"
            parts.append(self._defined("search", body))
        parts.append(self._top())
        if self.home != "method":
            return TOOLS + "\n".join(parts)
        return f"{TOOLS}class Searcher:\n{indent(''.join(parts), '    ')}top = Searcher().top"

    def _parameters(self):
        window = self.names.split() if self.cut != "none" else []
        flag = {"color": ["color"], "root": ["me"]}.get(self.side, [])
        flag += ["is_max"] if self.turn == "flag" else []
        return [*window, *flag, *(["ply"] if "ply" in self.win else [])]

    def _defined(self, name, body):
        own = ["self"] if self.home == "method" else []
        head = f"def {name}({', '.join([*own, 'at', *self._parameters()])}):\n"
        board = "board = at.board\n" if self.home == "holder" else "board = at\n"
        return ("@cache\n" if self.extra == "cache" else "") + head + indent(board + body, "    ")

    def _call(self, name, at, **changed):
        given = [at, *(changed.get(p, p) for p in self._parameters())]
        return f"{'self.' if self.home == 'method' else ''}{name}({', '.join(given)})"

    def _hero(self):
        return {"root": "me", "O": "'O'"}.get(self.side, "'X'")

    def _is_max(self):
        return "is_max" if self.turn == "flag" else f"board.to_move == {self._hero()}"

    def _packed(self, value, move):
        return PACKED[self.result][0].format(v=value, m=move)

    def _opening(self):
        sign = "-1" if self.side == "mover" else f"(1 if board.winner == {self._hero()} else -1)"
        sign = f"color * {sign}" if self.side == "color" else sign
        score = self._packed(f"{sign} * ({self.win}) if board.winner else 0", None)
        return f"calls.append(board)\nif board.outcome is not None:\n    return {score}\n"

    def _function(self, name, is_max):
        body = "" if self.turn == "dispatch" else self._opening()
        key = f"({', '.join(['board', *self._parameters()])},)"
        if self.extra == "memo":
            body += f"if {key} in memo:\n    return memo[{key}]\n"
        if self.is_negamax or is_max is not None:
            body += self._loop(self.is_negamax or is_max)
        else:
            body += f"if {self._is_max()}:\n{indent(self._loop(True), '    ')}"
            body += f"else:\n{indent(self._loop(False), '    ')}"
        if self.extra == "memo":
            body += f"memo[{key}] = {self._packed('best', 'choice')}\n"
        return self._defined(name, f"{body}return {self._packed('best', 'choice')}\n")

    def _loop(self, is_max):
        low, high = self.names.split()
        mine, theirs = (low, high) if is_max else (high, low)
        pick, beats, worst = ("max", ">", "-inf") if is_max else ("min", "<", "inf")
        changed = {"ply": "ply + 1", "is_max": "not is_max", "color": "-color"}
        changed |= {low: f"-{high}", high: f"-{low}"} if self.is_negamax else {}
        name = ("min_value" if is_max else "max_value") if self.turn == "twins" else "search"
        value = self._call(name, "child", **changed) + PACKED[self.result][1]
        step = "at.after(move)" if self.home == "holder" else "at.play(move)"
        loop = {
            "eager": f"for move, child in [(move, {step}) for move in board.moves]:\n",
            "ranked": "ranks = {move: promise(board.play(move)) for move in board.moves}\n"
            f"for move in sorted(ranks, key=ranks.get):\n    child = {step}\n",
        }.get(self.extra, f"for move in board.moves:\n    child = {step}\n")
        loop += f"    value = {'-' if self.is_negamax else ''}{value}\n"
        loop += f"    if choice is None or value {beats} best:\n        choice = move\n"
        loop += f"    best = {pick}(best, value)\n"
        if self.cut != "none":
            stop = f"best = {theirs}; break" if self.cut == "hard" else "break"
            loop += f"    {mine} = {pick}({mine}, best)\n    if {low} >= {high}:\n        {stop}\n"
        return f"best, choice = {mine if self.cut == 'hard' else worst}, None\n{loop}"

    def _from_the_top(self, board, ply):
        low, high = self.names.split()
        is_max = f"{board}.to_move == {self._hero()}"
        given = {low: "-inf", high: "inf", "ply": ply, "is_max": is_max}
        given["color"] = f"1 if {is_max} else -1"
        at = f"Node({board})" if self.home == "holder" else board
        if self.turn != "twins":
            return self._call("search", at, **given)
        high, low = (self._call(name, at, **given) for name in ("max_value", "min_value"))
        return f"({high} if {is_max} else {low})"

    def _top(self):
        def for_mover(board, ply):
            turn = "1" if self.is_negamax else f"(1 if {board}.to_move == {self._hero()} else -1)"
            return f"{turn} * {self._from_the_top(board, ply)}{PACKED[self.result][1]}"

        key = f"lambda move: (lambda after: {for_mover('after', '1')})(board.play(move))"
        answer = {
            "itself": self._from_the_top("board", "0"),
            "turned": for_mover("board", "0"),
            "move": f"min(board.moves, key={key})",
            "sorted move": f"sorted(board.moves, key={key})[0]",
        }[self.top]
        own = "self, " if self.home == "method" else ""
        return f"def top({own}board):\n    me = board.to_move\n    return {answer}\n"


def all_forms():
    return [form for choice in product(*CHOICES.values()) if (form := Form(*choice)).is_sound]
