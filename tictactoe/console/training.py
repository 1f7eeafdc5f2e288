"""`train`."""

import argparse
import os
import signal
from dataclasses import fields
from pathlib import Path
from pkgutil import resolve_name
from time import perf_counter

from tictactoe.agents.specs import LEARNERS
from tictactoe.console.terminal import harmless, progress_bar
from tictactoe.judging.report_card import audit
from tictactoe.learning.trainer import Trainer
from tictactoe.text import quote


def _destination(options: argparse.Namespace, default: str) -> Path:
    """Checked first, so that no training is lost to a bad path."""
    out: Path = (options.out or options.resume or Path(default)).expanduser()
    name = quote(str(out), 200)
    if out.is_dir() or not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise ValueError(f"cannot write {name}: --out needs a file in a folder that exists")
    is_resumed = options.resume and out.resolve() == options.resume.expanduser().resolve()
    if out.exists() and not (options.force or is_resumed):
        raise ValueError(f"{name} already exists: choose another --out, or add --force")
    return out


def _trainer(options: argparse.Namespace) -> Trainer:
    kind = resolve_name(LEARNERS[options.learner].settings)
    given = {setting.name: getattr(options, setting.name) for setting in fields(kind)}
    changes = {key: value for key, value in given.items() if value is not None}
    settings = kind.preset(options.preset or "default", **changes)
    make: type[Trainer] = resolve_name(LEARNERS[options.learner].trainer)
    if not options.resume:
        return make(settings, options.rules, options.seed)
    if options.preset or options.seed is not None:
        raise ValueError("a resumed run keeps its own preset and seed: leave those options out")
    trainer = make.load(options.resume, **changes)
    if options.rules not in (None, trainer.rules):
        raise ValueError(
            f"{quote(str(options.resume))} was trained for other rules: leave --rules out"
        )
    if trainer.games >= trainer.settings.games:
        raise ValueError(f"that run has played {trainer.games:,} games: give a larger --games")
    return trainer


def train(options: argparse.Namespace) -> int:
    out = _destination(options, LEARNERS[options.learner].file)
    trainer, began, interrupts = _trainer(options), perf_counter(), list[int]()

    def finish_this_round(number: int, _: object) -> None:
        interrupts.append(number)
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, finish_this_round)
    with progress_bar("Games") as progress:
        for record in trainer.run():
            progress(record.games, trainer.settings.games)
            if interrupts:
                break
    trainer.save(out)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    print(
        f"Saved {harmless(out)} after {trainer.games:,} games and {trainer.updates:,} updates"
        f" ({perf_counter() - began:.1f} s, seed {trainer.seed})."
    )
    if interrupts:
        print(f"Interrupted. To go on: tictactoe train {options.learner} --resume {harmless(out)}")
        return 130
    if trainer.rules.size <= 9:
        print(audit(trainer.agent(0), trainer.rules))
    return 0
