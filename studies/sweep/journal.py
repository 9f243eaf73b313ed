"""Finished runs, saved as they come. SQLite keeps them whole through a kill or a full disk."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from bgswitch.common.errors import InputError

FILE = "journal.sqlite"


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def done(self) -> set[int]:
        return {job for (job,) in self._database.execute("SELECT job FROM jobs")}

    def add(self, job: int, rows: list[dict[str, Any]]) -> None:
        self._database.execute("INSERT INTO jobs VALUES (?, ?)", (job, json.dumps(rows)))

    def jobs(self) -> Iterator[list[dict[str, Any]]]:
        """Each job's rows, in the order of the jobs."""
        for (rows,) in self._database.execute("SELECT rows FROM jobs ORDER BY job"):
            yield json.loads(rows)


@contextmanager
def open_journal(folder: Path, fingerprint: str) -> Iterator[Journal]:
    """The journal of this sweep and no other, locked against other processes."""
    path = folder / FILE
    if folder.exists() and not path.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"The output folder {folder} is in use. Choose another, or empty it.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            database.executescript(
                """
                PRAGMA locking_mode = EXCLUSIVE;
                BEGIN EXCLUSIVE;
                CREATE TABLE IF NOT EXISTS sweep (fingerprint TEXT);
                CREATE TABLE IF NOT EXISTS jobs (job INTEGER PRIMARY KEY, rows TEXT);
                COMMIT;
                """
            )
            owner = database.execute("SELECT fingerprint FROM sweep").fetchone()
            if owner is None:
                database.execute("INSERT INTO sweep VALUES (?)", (fingerprint,))
            elif owner != (fingerprint,):
                raise InputError(
                    f"{folder} holds a different sweep: its keys, values, seeds, plug-in or "
                    "version of bgswitch differ. Choose another folder."
                )
            yield Journal(database)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise InputError(f"Another sweep is running in {folder}.") from None
        raise OSError(f"{path}: {error}. The same command goes on from where it stopped.") from None
