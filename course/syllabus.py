"""Where the lessons are, and what they are called."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# The repository, unless this is an installed wheel, which carries the lessons inside the package.
CLONE = None if (_PACKAGE / "lessons").is_dir() else _PACKAGE.parent
SHIPPED = (CLONE or _PACKAGE) / "lessons"

FIRST_PAGE = "00-start-here.ipynb"
TITLES = {
    1: "The game",
    2: "Minimax",
    3: "Alpha-beta",
    4: "When you cannot see the end",
    5: "Rollouts and bandits",
    6: "Monte Carlo tree search",
    7: "From search to learning",
    8: "Self-play Q-learning",
    9: "Deep Q-learning",
    10: "Solving bigger games",
    11: "AlphaZero",
    12: "Your own game",
    13: "Project: an engine",
    14: "Project: MCTS",
    15: "Project: Q-learning",
    16: "Project: DQN",
}


def notebooks(folder: Path = SHIPPED) -> list[Path]:
    return sorted(folder.glob("[0-9][0-9]-*.ipynb"))
