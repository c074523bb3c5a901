from types import SimpleNamespace

import pytest

from litmine.encoders import resume


@pytest.mark.parametrize(("saving", "wait"), [(0.1, 120), (3, 360), (60, 600)])
def test_a_slow_save_lengthens_the_wait_within_bounds(tmp_path, monkeypatch, saving, wait):
    clock, saves = SimpleNamespace(now=0), []
    monkeypatch.setattr(resume, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def state():
        saves.append(clock.now)
        clock.now += saving
        return {}

    progress = resume.Progress(tmp_path / "sums", [], None)
    while len(saves) < 2:
        clock.now += 1
        progress.save_if_due(state)
    assert saves == [120, pytest.approx(120 + saving + wait, abs=1)]
