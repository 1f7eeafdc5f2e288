"""Lesson 09: the replay buffer."""

from random import Random

from course.exercises.common.bugs import IGNORES_RNG
from course.exercises.evidence import written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.neural.dqn import ReplayBuffer

HOARDS = Bug("nothing is ever forgotten", "Once the buffer is full, each new step pushes one out.")
FORGETS_NEW = Bug(
    "the wrong steps are forgotten", "The buffer holds exactly the latest `capacity` steps."
)
NOT_RANDOM = Bug(
    "the sample is not random", "Every step in the buffer has the same chance of being drawn."
)


def examine(trial: Trial) -> str:
    def drawn(added: int, size: int, seed: int) -> list[int]:
        buffer = trial(5)
        for step in range(1, added + 1):
            trial.attempt_with(buffer.add, step)
        sample = trial.attempt_with(buffer.sample, size, Random(seed))
        if not isinstance(sample, list | tuple) or len(sample) != size:
            raise Mistake(f"`sample({size}, rng)` returned {written(sample)}, not {size} steps.")
        return list(sample)

    for added in range(3, 14):
        kept = set(range(max(1, added - 4), added + 1))
        samples = [drawn(added, 2, seed) for seed in range(50)]
        if (seen := set[int]().union(*samples)) != kept:
            # A buffer of one step gives one sample, however it draws.
            is_fixed = len(seen) > 1 and all(sample == samples[0] for sample in samples)
            bug = HOARDS if seen > kept else NOT_RANDOM if is_fixed else FORGETS_NEW
            told = f"samples hold {sorted(seen, key=str)}, where {sorted(kept)} are the latest"
            raise Mistake(f"With capacity 5, after steps 1 to {added} are added, {told}.", bug)
    if not 60 <= (firsts := drawn(3, 300, 0).count(1)) <= 140:
        told = f"Of 300 drawn from three steps, {firsts} are the first, and not about 100."
        raise Mistake(told, NOT_RANDOM if firsts in (0, 300) else None)
    if any(drawn(5, 3, seed) != drawn(5, 3, seed) for seed in range(20)):
        raise Mistake("With the same seed, your buffer gives other samples.", IGNORES_RNG)
    return "It keeps the latest steps, and samples from all of them."


SOLUTION = (ReplayBuffer,)
HINTS = (
    "`add` appends to `self.steps`. If that makes it too long, `pop(0)` removes the oldest.",
    "`rng.choices(self.steps, k=size)` draws a sample.",
)
