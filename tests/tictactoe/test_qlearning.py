import pytest

from tests.oracle import brute_force, unfinished
from tictactoe import Board, Rules, TooLarge, audit, make_agent
from tictactoe.judging.judge import exact_q, judge_of
from tictactoe.learning import QLearning, QSettings, QTable, World, one_player_target, plan
from tictactoe.search import expectimax


@pytest.mark.parametrize("seed", range(3))
def test_the_default_learns_the_exact_values(seed):
    agent = QLearning(seed=seed).train().agent()
    assert audit(agent).verdict == audit(agent, first="O").verdict == "perfect, and so unbeatable"
    for board in unfinished()[::9]:
        for move, q in agent.q_values(board).items():
            value, plies = brute_force(board.play(move))
            assert q == pytest.approx(-value * 0.95**plies) == exact_q(board, move, 0.95)


def test_the_default_tries_every_move():
    assert len(QLearning(seed=0).train().table) == 2270


@pytest.mark.parametrize(
    "options",
    [{"settings": QSettings.preset("classic")}, {"target": one_player_target}],
    ids=["too little exploring", "the wrong sign"],
)
def test_the_two_famous_mistakes_lose(options):
    assert audit(QLearning(seed=0, **options).train().agent()).beatable


def test_other_rules():
    rules = Rules.whole_line(2, 3)
    assert not audit(QLearning(rules=rules, seed=0).train().agent(), rules).blunders


def test_value_iteration_agrees_with_search():
    against_random, against_perfect = (plan(World(name), 1) for name in ("random", "alphabeta"))
    for board in unfinished()[100::20]:
        assert against_random[board] == pytest.approx(expectimax(board))
        assert against_perfect[board] == pytest.approx(brute_force(board)[0])


def test_against_a_fixed_opponent_it_nears_the_planned_values():
    settings = QSettings(opponent="random", alpha=0.1, gamma=0.9, games=30_000)
    agent = QLearning(settings, seed=0).train().agent()
    planned = plan(World("random"), 0.9)
    for board in (Board(), Board().play(1), Board().play(5)):
        assert max(agent.q_values(board).values()) == pytest.approx(planned[board], abs=0.12)


def test_reading_the_table_changes_nothing():
    trainer = QLearning(QSettings(games=20), seed=0).train()
    before = list(trainer.table)
    for board in unfinished():
        trainer.table.row(board).clear()
        assert sum(trainer.table.visits(board).values()) >= len(trainer.table.row(board))
    assert list(trainer.table) == before and len(trainer.table._rows) <= len(before)
    assert sum(visits for *_, visits in before) == trainer.updates


def test_a_run_can_leave_off_and_go_on():
    whole, halves = (QLearning(QSettings(games=300), seed=4) for _ in range(2))
    next(halves.run())
    assert list(halves.train().table) == list(whole.train().table)
    assert list(whole.stages) == [0, 10, 20, 50, 100, 200, 300]


@pytest.mark.parametrize("games", [50, 5000])
def test_the_quick_gauges_agree_with_the_report_card(games):
    agent = QLearning(QSettings.preset("classic", games=games), seed=0).train().agent()
    reading, card = judge_of(agent.rules).evaluate(agent), audit(agent)
    assert set(reading.blunders) == {blunder.board for blunder in card.blunders}
    lost = (card.as_x.loses_to_random + card.as_o.loses_to_random) / 2
    assert reading.against_random[1] == pytest.approx(float(lost))


@pytest.mark.parametrize("spec", ["qlearning", "dqn"])
@pytest.mark.parametrize("first", "XO")
def test_the_shipped_models_are_perfect_whoever_starts(spec, first):
    assert audit(spec, first=first).verdict == "perfect, and so unbeatable"


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: QSettings(alpha=0), "alpha must be"),
        (lambda: QSettings(gamma=float("nan")), "gamma must be"),
        (lambda: QSettings(games=1.5), "games must be a whole number"),
        (lambda: QSettings(symmetry="no"), "True or False"),
        (lambda: QSettings(explore="epsilon greedy"), "did you mean 'epsilon-greedy'"),
        (lambda: QSettings.preset("clasic"), "did you mean 'classic'"),
        (lambda: QSettings().changed(alfa=1), "did you mean 'alpha'"),
        (lambda: QLearning(QSettings(opponent="randon")), "did you mean 'random'"),
        (lambda: QLearning(5000), "settings must be"),
        (lambda: make_agent("qlearning")(Board(Rules.in_a_row(3, 4, 3))), "tictactoe train"),
    ],
)
def test_bad_settings(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()


def test_a_large_game_gets_no_table():
    with pytest.raises(TooLarge, match="or a network"):
        QTable(Rules.connect_four())
