"""DQN with switches, played in batches. The plain algorithm is in dqn.py: read that first."""

import copy
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from math import ceil, inf, isfinite
from random import Random

import numpy as np
import torch
from torch.optim.optimizer import register_optimizer_step_post_hook

from tictactoe.checks import is_finite, takes, vetted
from tictactoe.errors import notify
from tictactoe.game.board import Board, require_board
from tictactoe.game.rules import TIC_TAC_TOE, Rules
from tictactoe.game.state import unwrap
from tictactoe.game.with_checks import Arguments
from tictactoe.learning.model_files import Content, count_in, header_in
from tictactoe.learning.settings import DQNSettings
from tictactoe.learning.trainer import Progress
from tictactoe.neural.board_arrays import Array, arrays_for
from tictactoe.neural.dqn import (
    Batch,
    ReplayBuffer,
    Target,
    make_network,
    masked_target,
    training_step,
)
from tictactoe.neural.dqn_agent import NetworkAgent
from tictactoe.neural.dqn_self_play import PUNISHED, play_games, steps_in, tensor_of, unpacked
from tictactoe.neural.network_trainer import NetworkTrainer, checked_weights, one_thread
from tictactoe.runtime.progress_bar import progress_line
from tictactoe.text import quote

# The shares of a run over which the learning rate rises at first, and falls at last.
WARMING, COOLING = 0.05, 0.6


def require_device(name: str) -> torch.device:
    try:
        torch.zeros(1, device=name).item()
    except Exception as error:
        cause = str(error).partition("\n")[0][:100]
        raise ValueError(f"the device {quote(name)} cannot be used ({cause}): try 'cpu'") from None
    return torch.device(name)


def with_the_wrong_sign(batch: Batch, frozen: torch.nn.Module, gamma: float) -> Batch:
    """Lesson 08's mistake, on purpose: target = reward + γ × the opponent's best Q.

    Each target is handed on as a final reward, so that anyone's training step learns it as it is.
    """
    with torch.no_grad():
        best = frozen(batch.afters).masked_fill(~batch.legal, -inf).amax(dim=1)
    targets = batch.rewards + gamma * best.masked_fill(batch.done, 0)
    return batch._replace(rewards=targets, done=torch.ones_like(batch.done))


def _is_target(targets: object, *_: object) -> bool:
    return isinstance(targets, torch.Tensor) and bool(targets.isfinite().all())


def _is_loss(loss: object, *_: object) -> bool:
    return is_finite(loss.detach() if isinstance(loss, torch.Tensor) else loss)


class DQN(NetworkTrainer):
    """`target`, or the whole `step`, can be your own. `held_out` boards never enter the buffer."""

    KIND, DEFAULT = "dqn", DQNSettings()
    settings: DQNSettings

    def __init__(
        self,
        settings: DQNSettings | None = None,
        rules: Rules | None = None,
        seed: int | None = None,
        *,
        target: Target = masked_target,
        step: Callable[..., float] | None = None,
        held_out: Iterable[Board] = (),
    ) -> None:
        super().__init__(settings, rules, seed)
        settings = self.settings
        is_given = target is not masked_target
        target = vetted(target, "target", "a tensor of finite numbers", _is_target)
        step = step or training_step
        if is_given and takes(step, "target"):
            step = partial(step, target=target)
        elif is_given:
            notify("`target` has no effect, for your step has no argument called target")
        self._step = vetted(step, "training step", "a finite loss", _is_loss)
        self._arrays, device = arrays_for(self.rules), require_device(settings.device)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.seed)
            self.network = make_network(self.rules.size, settings.hidden).to(device)
        self.frozen = copy.deepcopy(self.network)
        self.optimiser = torch.optim.Adam(
            self.network.parameters(), betas=(0.9, settings.beta2), fused=device.type == "cpu"
        )
        self.buffer, self.moves = ReplayBuffer(settings.buffer), 0
        self.times_played: Counter[bytes] = Counter()
        turned = self._all_forms(held_out)
        self._held_out = {row.tobytes() for row in self._arrays.cells_of(turned)}

    @property
    def epsilon(self) -> float:
        settings = self.settings
        share = min(1, self.moves / settings.epsilon_moves)
        return settings.epsilon_start + share * (settings.epsilon_end - settings.epsilon_start)

    def _q_values(self, inputs: Array) -> Array:
        with torch.no_grad():
            outputs: torch.Tensor = self.network(torch.from_numpy(inputs).to(self.settings.device))
        return outputs.cpu().numpy()

    def _remember(self, steps: list[bytes]) -> None:
        settings, size = self.settings, self.rules.size
        if not settings.replay:
            self.buffer = ReplayBuffer(settings.buffer)
        if len(self.times_played) > 4 * settings.buffer:
            self.times_played = Counter(self.buffer.steps)
        steps = [step for step in steps if step[:size] not in self._held_out]
        self.times_played.update(steps)
        if settings.distinct:
            stored = set(self.buffer.steps)
            steps = [step for step in dict.fromkeys(steps) if step not in stored]
        for step in steps:
            self.buffer.add(step)

    def _update(self, share_done: float, rng: Random) -> float:
        settings = self.settings
        scale = min(1, share_done / WARMING, (1 - share_done) / COOLING) if settings.anneal else 1
        self.optimiser.param_groups[0]["lr"] = settings.learning_rate * scale
        if self.updates % settings.sync_every == 0:
            self.frozen.load_state_dict(self.network.state_dict())
        batch = unpacked(self.buffer.sample(settings.batch, rng), self._arrays, settings)
        frozen = self.frozen if settings.target_network else self.network
        if not settings.negate:
            batch = with_the_wrong_sign(batch, frozen, settings.gamma)
        try:
            loss = self._step(self.network, frozen, self.optimiser, batch, settings.gamma)
            if not isfinite(loss := float(loss.item() if torch.is_tensor(loss) else loss)):
                raise ValueError(f"the loss became {loss}: try a lower learning_rate")
        except ValueError:
            # The weights may be spoilt by now.
            self.network.load_state_dict(self.frozen.state_dict())
            self.optimiser.state.clear()
            raise
        self.updates += 1
        return loss

    def _advance(self, most_games: int) -> Progress:
        settings, first = self.settings, self.games
        numbers = range(first, min(first + settings.round_games, settings.games))
        # Seeded by the round, so that a resumed run goes on exactly as an unbroken one would.
        rng, dice = Random(f"{self.seed} {first}"), np.random.default_rng([self.seed, first])
        with one_thread():
            steps = play_games(self._arrays, settings, numbers, self.epsilon, self._q_values, dice)
            played = sum(step[-1] != PUNISHED for step in steps)
            self._remember(steps)
            self.moves += played
            is_ready = self.moves >= settings.warm_up and self.buffer.steps
            count = (settings.round_updates or played) if is_ready else 0
            shares = (
                (first + len(numbers) * (n + 0.5) / count) / settings.games for n in range(count)
            )
            losses = [self._update(share, rng) for share in shares]
        self.games = numbers.stop
        return Progress(
            self.games, self.updates, self.epsilon, sum(losses) / count if count else None
        )

    def agent(self, seed: int | None = None) -> NetworkAgent:
        weights = self.network.state_dict()
        return NetworkAgent("dqn", seed, self.rules, self.settings, weights, self.times_played)

    def _learnt(self) -> Content:
        return {
            "moves": self.moves,
            "added": self.buffer.added,
            "network": self.network.state_dict(),
            "frozen": self.frozen.state_dict(),
            "adam": self.optimiser.state_dict()["state"],
            "buffer": tensor_of(self.buffer.steps, self.rules),
            "met": tensor_of(list(self.times_played), self.rules),
            "times_met": torch.tensor(list(self.times_played.values()), dtype=torch.int64),
        }

    def _restore(self, content: Content) -> None:
        self.network.load_state_dict(checked_weights(content["network"], self.network))
        self.frozen.load_state_dict(checked_weights(content["frozen"], self.frozen))
        state = dict(content["adam"])
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})
        self.moves, self.buffer.added = count_in(content, "moves"), count_in(content, "added")
        self.buffer.steps = steps_in(content["buffer"], self.rules)
        self.times_played = _times_played(content, self.rules)

    @classmethod
    def _agent_in(cls, content: Content, name: str, seed: int | None) -> NetworkAgent:
        if is_older := "format" not in content:  # The bare dqn_policy.pt of an older program.
            rules, settings, played = TIC_TAC_TOE, DQNSettings.preset("classic"), Counter[bytes]()
            weights = {key.removeprefix("net."): tensor for key, tensor in content.items()}
        else:
            rules, settings = header_in(content, cls.KIND, DQNSettings())
            weights, played = content["network"], _times_played(content, rules)
        with torch.device("meta"):
            weights = checked_weights(weights, make_network(rules.size, settings.hidden))
        return NetworkAgent(name, seed, rules, settings, weights, played, by_mark=is_older)


def _times_played(content: Content, rules: Rules) -> Counter[bytes]:
    steps, times = steps_in(content["met"], rules), content["times_met"].tolist()
    return Counter(dict(zip(steps, times, strict=True)))


@contextmanager
def tending_torch(given: Arguments) -> Iterator[None]:
    """For the plain `deep_q_learning`. It shows progress, and leaves torch as it was found."""
    require_board(unwrap(given["start"]))
    report = progress_line("Training steps")

    def count(optimiser: torch.optim.Optimizer, *_: object) -> None:
        steps = max((int(state.get("step", 0)) for state in optimiser.state.values()), default=0)
        report(steps, ceil(given["games"] / 3))

    with one_thread(), torch.random.fork_rng(devices=[]), register_optimizer_step_post_hook(count):
        yield
