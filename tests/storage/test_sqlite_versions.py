import sqlite3

import pytest

from tests.support.tutor import Tutor
from tutor_actors import TutorError
from tutor_actors.storage.sqlite_file import corruption_warning


async def test_a_sqlite_that_is_too_old_is_refused_before_a_file_is_made(tmp_path, clock, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(TutorError, match=r"needs 3\.35"):
        await Tutor(tmp_path / "t.db", clock).__aenter__()
    assert not (tmp_path / "t.db").exists()


@pytest.mark.parametrize(
    ("versions", "warned"),
    [("3.40.1 3.44.5 3.45.0 3.50.6 3.51.0 3.51.2", True), ("3.44.6 3.50.7 3.51.3 3.53.0", False)],
)
def test_which_versions_have_the_wal_reset_bug(monkeypatch, versions, warned):
    for version in versions.split():
        monkeypatch.setattr(sqlite3, "sqlite_version_info", tuple(map(int, version.split("."))))
        assert bool(corruption_warning()) is warned, version


async def test_the_writer_asks_macos_to_flush_the_drives_cache(tutor):
    assert await tutor.engine.store.transact([("PRAGMA fullfsync", ())]) == [[(1,)]]
