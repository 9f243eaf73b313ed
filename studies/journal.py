"""Jobs whose results are saved as they come, so that a stopped command can resume.

Saved results are used only if the options and the bytes of the files involved are the same, and
if one saved job, done again, gives the same result. That catches what no list of files can.

Nothing is locked. Each process appends to a file of its own, a line for each job, and a line that
was cut short is a job still to do. Two processes on one folder repeat work, and spoil nothing.
"""

import json
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any
from uuid import uuid4

from bgswitch.common.errors import InputError
from bgswitch.common.output import RUNS, UNFINISHED, exiting_on_sigterm, in_use, whole_result_last
from bgswitch.studies.sources import files_involved, options_key, users_code
from bgswitch.studies.stored import dumps, loads
from bgswitch.studies.workers import Job, Result, Workers, as_workers

JOURNAL = "journal"


class Journal:
    """`Workers.map` with a memory. Calls are told apart by their order, which must not change.

    Without `out`, `folder` can change in a call of `map`, if its saved results prove stale.
    """

    def __init__(self, out: Path | None, name: str, identity: Any, workers: Workers) -> None:
        self._out, self._name, self._workers = out, name, workers
        self._key, self._files = options_key(identity)[:16], files_involved(identity)
        self._own, self._calls, self._checked = uuid4().hex, count(), False
        self._has_users_code = bool(users_code(identity))
        self._made: list[Path] = []
        self.folder = out or self._unfinished_or_new()
        if changed := self._changed_files():
            self._set_aside(f"since they were saved, {', '.join(changed)} changed")
        else:
            self._claim()

    def map(
        self, work: Callable[[Job], Result], jobs: Sequence[Job], label: str = ""
    ) -> list[Result]:
        """Every job's result, in the jobs' order. `studies.stored` says what a result may hold."""
        call = next(self._calls)
        done = self._saved(call, len(jobs))
        if done and not self._checked and not self._can_resume(work, jobs, done):
            done = {}
        self._checked |= bool(done)
        left = [index for index in range(len(jobs)) if index not in done]
        for place, result in self._workers.as_finished(work, [jobs[n] for n in left], label):
            line = dumps([left[place], result])
            self._append(f"{call}-{self._own}.jsonl", line)
            done[left[place]] = loads(line)[1]  # the same whether or not the command was stopped
        return [done[index] for index in range(len(jobs))]

    @contextmanager
    def writing(self, replace: Sequence[str] = ()) -> Iterator[Path]:
        """A place for the final files, which then move into the folder.

        A file that is there already stays as it is, unless its stem is in `replace`.
        """
        staging = self._lines / f"{UNFINISHED}-{self._own}"
        staging.mkdir()
        try:
            yield staging
            for file in whole_result_last(staging):
                if file.stem in replace or not (self.folder / file.name).exists():
                    file.replace(self.folder / file.name)
        finally:
            shutil.rmtree(staging)

    def tidy(self) -> None:
        """Remove the folders that were made for nothing."""
        with suppress(OSError):  # only an empty folder can be removed
            for each in self._made if not self._has_results(self.folder) else ():
                each.rmdir()

    @property
    def _lines(self) -> Path:
        return self.folder / JOURNAL / self._key

    def _can_resume(
        self, work: Callable[[Job], Result], jobs: Sequence[Job], done: dict[int, Any]
    ) -> bool:
        """A job with a user's code is the likeliest to depend on something that was not seen."""
        saved = sorted(done)
        theirs = (index for index in saved if self._has_users_code and users_code(jobs[index]))
        index = next(theirs, saved[-1])
        [again] = self._workers.map(work, [jobs[index]], "Checking a saved job")
        if dumps(loads(dumps(again))) != dumps(done[index]):
            self._set_aside("one of them, done again, gave another result")
            return False
        total = sum(1 for _ in self._saved_lines("*.jsonl"))
        _say(
            f"Reusing {total:,} saved job(s) in {self.folder}. The files involved "
            "are unchanged, and one job, done again, gave the same result."
        )
        return True

    def _set_aside(self, reason: str) -> None:
        fault = f"{self.folder} holds the jobs of different work: {reason}."
        if self._out:
            raise InputError(f"{fault} Choose another folder.")
        self.folder = next(folder for folder in self._folders() if not folder.exists())
        self._claim()
        _say(f"{fault} Starting again in {self.folder}.")

    def _folders(self) -> Iterator[Path]:
        """Named after the options, so that the same command finds them again."""
        stem = f"{self._name}-{self._key[:10]}"
        return (RUNS / (f"{stem}-{number}" if number > 1 else stem) for number in count(1))

    def _unfinished_or_new(self) -> Path:
        latest = None
        for folder in self._folders():
            if not folder.exists():
                break
            latest = folder
        return folder if latest is None or self._has_results(latest) else latest

    @staticmethod
    def _has_results(folder: Path) -> bool:
        return not folder.is_dir() or any(each.name != JOURNAL for each in folder.iterdir())

    def _claim(self) -> None:
        if self.folder.exists() and not self._lines.is_dir():
            if any((self.folder / JOURNAL).glob("*")):
                raise InputError(
                    f"{self.folder} holds different work: its options, data, seed or version of "
                    "bgswitch differ. Choose another folder."
                )
            if self._has_results(self.folder):
                raise in_use(self.folder)
        self._made = [x for x in (self._lines, self._lines.parent, self.folder) if not x.exists()]
        self._lines.mkdir(parents=True, exist_ok=True)

    def _changed_files(self) -> list[str]:
        names = set()
        for path in self._lines.glob("*.jsonl"):
            with path.open("rb") as file:
                names |= self._changed_since(file.readline()) or set()
        return sorted(names)

    def _changed_since(self, first_line: bytes) -> set[str] | None:
        """None if the line is damaged."""
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
            files = json.loads(first_line)["files"].items()
            return {str(name) for content, name in files if content not in self._files}
        return None

    def _append(self, name: str, line: str) -> None:
        """A file's first line lists the files from which its results came."""
        with (self._lines / name).open("ab") as file:
            first = "" if file.tell() else json.dumps({"files": self._files}) + "\n"
            file.write(f"{first}{line}\n".encode())

    def _saved(self, call: int, jobs: int) -> dict[int, Any]:
        done = {}
        for line in self._saved_lines(f"{call}-*.jsonl"):
            with suppress(ValueError, TypeError, KeyError, RecursionError):
                index, result = loads(line)
                if index in range(jobs):
                    done[index] = result
        return done

    def _saved_lines(self, pattern: str) -> Iterator[bytes]:
        """Only whole lines, which came from the same files: another process may have had others."""
        for path in self._lines.glob(pattern):
            with path.open("rb") as file:
                if self._changed_since(file.readline()) == set():
                    yield from (line for line in file if line.endswith(b"\n"))


@contextmanager
def open_journal(
    out: Path | str | None, name: str, identity: Any, workers: Workers | int | None = None
) -> Iterator[Journal]:
    """The journal of the work that `identity` describes: every value that its results depend on.

    Without `out`, the latest folder of this work under `runs/` is resumed if it is unfinished.
    Finished work is never reused there.
    """
    folder = None if out is None else Path(out)
    journal = Journal(folder, name, identity, as_workers(workers))
    try:
        with exiting_on_sigterm():
            yield journal
    except OSError as error:
        cause = str(error).removesuffix(".")
        raise OSError(f"{cause}. Run the same command again to resume.") from None
    finally:
        journal.tidy()


def _say(text: str) -> None:
    print(f"bgswitch: {text}", file=sys.stderr, flush=True)
