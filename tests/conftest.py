import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def fresh_progress(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TICTACTOE_PROGRESS", str(tmp_path_factory.mktemp("progress") / "p.json"))
