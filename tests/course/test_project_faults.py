"""Each fault earns less than half, and fails at a stage that points to it."""

import pytest

from course.exercises.catalogue import task_named
from course.exercises.checking import judge
from tests.course.project_answers import answer

# For each: the failed stage, part of the bug's name, and the change to the plain answer.
ENGINE = [
    (1, "budget", "left == 0", "False", "board.empties", "5"),
    (1, "legal move", "return choice", "return (choice - 1) % 7"),
    (2, "end of the game", "return state.outcome", "return -state.outcome"),
    (2, "end of the game", "best, -value(", "best, value("),
    (3, "too shallow", "range(board.empties)", "range(2)"),
    (3, "too shallow", "-beta, -alpha", "-alpha, -beta"),
    (4, "heuristic", "squash(guess(state))", "-squash(guess(state))"),
    (4, "one colour", "squash(guess(state))", "squash(guess(state)) * (-1) ** state.empties"),
]
MCTS = [
    (1, "iterations", "range(iterations)", "range(50)"),
    (2, "wrong player", "sign = -1", "sign = 1"),
    (2, "do not reach", "node.total += ", "node.total *= "),
    (2, "still explores", "root.children[move].visits", "root.children[move].ucb()"),
    (3, "helps its opponent", "node.parent, -result", "node.parent, result"),
    (3, "random replies", "while node.children and", "if node.children and"),
    (4, "playouts", "        sign = -sign\n", ""),
    (4, "playouts", "rng.choice(state.moves)", "state.moves[0]"),
    (5, "bonus for exploring", "C = 1.4", "C = 0"),
]
RANDOM_TIES = ("move: q[state, move]", "move: (q[state, move], rng.random())")
Q_LEARNING = [
    (1, "follow `games`", "range(games)", "range(1)"),
    (1, "in place of an agent", "return greedy", "return q"),
    (3, "wrong player", "-after.outcome", "after.outcome"),
    (2, "ε is too small", "rng.random() < EPSILON", "rng.random() < EPSILON / (1 + _) ** 2"),
    (4, "helps its opponent", "-GAMMA * max", "GAMMA * max"),
    (4, "do not travel", "-GAMMA * max", "0 * max"),
    (4, "poor replies", "-GAMMA * max", "-GAMMA * min"),
    (3, "are lost", "        state = start\n", "        state = start\n        q.clear()\n"),
    (3, "are lost", "after = state", "q.clear(); after = state", *RANDOM_TIES),
    (3, "are lost", "q[state, move] +=", "q[after, move] +="),
    (3, "same score", "-after.outcome", "abs(after.outcome)"),
    (3, "same score", "-after.outcome", "after.outcome < 0"),
    (3, "same score", "-after.outcome", "after.outcome <= 0"),
    (4, "without end", "(target - q[state, move])", "target"),
    (4, "without end", "(target - q[state, move])", "target", "0.2, 0.5, 0.9", "0.1, 0.1, 0.9"),
    (4, "without end", "(target - q[state, move])", "target", "0.2, 0.5, 0.9", "1, 1, 1"),
    (5, "an earlier call", "rng):\n    q = defaultdict(float)", "rng, q=defaultdict(float)):"),
]
DQN = [
    (1, "legal move", "return greedy", "return lambda board: greedy(board) - 1"),
    (2, "ε is too small", "max(0.1, 1 - 1.5 * game / games)", "0"),
    (3, "wrong player", "after.winner is not None", "after.outcome or 0"),
    (3, "from rewards", "optimiser.step()", "pass"),
    (4, "helps its opponent", "rewards - GAMMA", "rewards + GAMMA"),
    (4, "do not travel", "steps % SYNC == 0", "False"),
    (5, "wins do not", "~legal, -9", "~legal, 0"),
]
FAULTS = {"engine": ENGINE, "mcts": MCTS, "q_learning": Q_LEARNING, "dqn": DQN}


@pytest.mark.parametrize(
    "project, stage, bug, change",
    [
        pytest.param(
            project,
            stage,
            bug,
            change,
            id=f"{project}: {', '.join(change[1::2])}",
            marks=pytest.mark.slow if project == "dqn" or stage > 3 else (),
        )
        for project, faults in FAULTS.items()
        for stage, bug, *change in faults
    ],
)
def test_a_fault_is_pointed_to(project, stage, bug, change):
    verdict = judge(task_named(f"project_{project}"), answer(f"{project}_plain", *change))
    assert verdict.score < 0.5 and verdict.message.startswith(f"Stage {stage} "), verdict
    assert bug in verdict.bug


@pytest.mark.slow
@pytest.mark.parametrize(
    "project, bug, old, new",
    [
        ("engine", "heuristic", "return score, sorted(", "return -score, sorted("),
        ("mcts", "playouts", "return -child.mean() + 1.4", "return child.mean() + 1.4"),
        ("q_learning", "under another", "each[turn[move]]", "each[move]"),
        ("q_learning", "under another", ".get(names[move], 0))", ".get(move, 0))"),
    ],
)
def test_a_fault_in_an_advanced_answer_is_pointed_to(project, bug, old, new):
    assert bug in judge(task_named(f"project_{project}"), answer(f"{project}_blind", old, new)).bug
