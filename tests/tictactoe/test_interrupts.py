import signal
from concurrent.futures import Future

import pytest

from tictactoe import match
from tictactoe.processes.isolation import interruptible_results


@pytest.mark.parametrize("waits", [True, False])
def test_ctrl_c_is_put_off_until_it_is_safe_but_never_lost(waits):
    reached = []
    with pytest.raises(KeyboardInterrupt), interruptible_results() as result_of:
        signal.raise_signal(signal.SIGINT)
        reached.append("the next line")
        if waits:
            result_of(Future())
    assert reached and signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ctrl_c_works_again_after_a_match_in_processes_has_failed():
    with pytest.raises(ZeroDivisionError) as failure:
        match("random", "random", 50, jobs=2, progress=lambda done, total: done / 0)
    assert failure.traceback and signal.getsignal(signal.SIGINT) is signal.default_int_handler
