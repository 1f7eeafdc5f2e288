"""What each phase of MCTS has just done, in a sentence."""

from itertools import pairwise

from tictactoe.text import counted, listed, short
from widgets.live.screen import Caption
from widgets.sampling.moment import Moment, move_name, tally_text


def tell(moment: Moment) -> Caption:
    teller = (_selection, _expansion, _simulation, _backpropagation)[moment.phase]
    return Caption(moment.step, *teller(moment))


def _selection(moment: Moment) -> tuple[str, str]:
    path, state = moment.round.path, moment.history.root.state
    untried = moment.untried(path[-1])
    reason = f"it still has {counted(untried, 'untried move')}"
    if not untried:
        early = "that is too soon, for all its moves have been tried"
        reason = early if path[-1].state.outcome is None else "the game is over there"
    if len(path) == 1:
        return f"Selection stops at the root: {reason}.", ""
    walk = ", then ".join(
        f"{moment.mover(depth)} takes {move_name(state, node.move)}"
        for depth, node in enumerate(path[1:4])
    )
    if rest := path[4:]:
        walk += f", and then the path runs on by {listed(node.move for node in rest)}"
    is_ucb = all(
        sum(terms[child]) >= max(map(sum, terms.values())) - 1e-9
        for parent, child in pairwise(path)
        if child in (terms := moment.terms(parent))
    )
    why = "At each node, the player to move takes the child with the highest mean + bonus."
    why += " The bars show the first three choices." if len(path) > 4 else ""
    return (
        f"{walk}. Selection stops at that node: {reason}.",
        why if is_ucb else "This path does not follow the highest mean + bonus.",
    )


def _expansion(moment: Moment) -> tuple[str, str]:
    done = moment.round
    if done.leaf is done.path[-1]:
        over = done.leaf.state.outcome is not None
        return "The game is over here, so no node is added." if over else "No node was added.", ""
    move = move_name(done.leaf.state, done.leaf.move)
    return (
        f"{moment.mover(len(done.path) - 1)} tries {move}, which becomes a new node of the tree.",
        "It has no visits yet. Each iteration adds just one node.",
    )


def _simulation(moment: Moment) -> tuple[str, str]:
    done = moment.round
    owner = moment.mover(len(done.full_path) - 2)
    score = f"That scores {short(done.score)} for {owner}, who moved into this node."
    end = done.leaf.state
    for move in done.playout:
        end = end.play(move)
    if end.outcome is None and not done.playout:
        return f"The position is judged with no game played. {score}", ""
    if end.outcome is None:
        return f"It stops after {counted(len(done.playout), 'move')}, before the end. {score}", ""
    result = "it is a draw"
    if end.outcome:
        last = len(done.full_path) - 1 + len(done.playout)
        result = f"{moment.mover(last + (end.outcome < 0))} wins"
    if not done.playout:
        return f"No moves are needed, for the game is over: {result}. {score}", ""
    return (
        f"From here the game is played out, and after {counted(len(done.playout), 'move')}"
        f" {result}. {score}",
        "These moves are not added to the tree. Only the score is kept.",
    )


def _backpropagation(moment: Moment) -> tuple[str, str]:
    path = moment.round.full_path
    changes = [
        (
            moment.tally(node)[0] - moment.before(node)[0],
            moment.tally(node)[1] - moment.before(node)[1],
        )
        for node in path
    ]
    flips = all(abs(a[1] + b[1] - 1) < 1e-9 for a, b in pairwise(changes))
    if len(path) == 1 or not flips or any(visits != 1 for visits, _ in changes):
        tallies = ", ".join(tally_text(moment.tally(node)) for node in reversed(path))
        return f"From the last node up to the root, the tallies are now {tallies}.", ""
    first, second = (
        f"{moment.mover(depth - 1)} moved into gain {short(changes[depth][1])}" for depth in (1, 0)
    )
    return (
        f"Every node on the path gains a visit. Those that {first}, and those that {second}.",
        "The score flips at each level, since the players take turns.",
    )
