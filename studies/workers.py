"""Independent jobs, spread over this machine's cores or over a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from dataclasses import dataclass
from typing import Any, TypeVar

from bgswitch.common.errors import InputError, install_hint, require_range
from bgswitch.common.progress import progress

Job = TypeVar("Job")
Result = TypeVar("Result")
MAX_JOBS = 512
CONNECT_TIMEOUT = 10  # s


@dataclass(frozen=True)
class Workers:
    """`jobs` local processes (every core by default), or a Dask cluster or its address.

    A job carries its own seeds, so that its result does not depend on where it runs.
    """

    jobs: int | None = None
    scheduler: Any = None

    def __post_init__(self) -> None:
        if self.jobs is not None:
            require_range("--jobs", self.jobs, 1, MAX_JOBS)

    def map(
        self, work: Callable[[Job], Result], jobs: Sequence[Job], label: str = ""
    ) -> list[Result]:
        """Every job's result, in the jobs' order."""
        results = dict(self.as_finished(work, jobs, label))
        return [results[index] for index in range(len(jobs))]

    def as_finished(
        self, work: Callable[[Job], Result], jobs: Sequence[Job], label: str = ""
    ) -> Iterator[tuple[int, Result]]:
        """Each job's index and result, as soon as it is there."""
        spread = self._on_cluster if self.scheduler else self._on_cores
        yield from progress(spread(work, jobs), label, len(jobs))

    def _on_cores(self, work: Callable[..., Any], jobs: Sequence[Any]) -> Iterator[Any]:
        from joblib import Parallel, cpu_count, delayed

        count = max(1, min(self.jobs or cpu_count(), len(jobs)))
        pool = Parallel(count, return_as="generator_unordered", batch_size=1)
        try:
            yield from pool(delayed(_numbered)(work, *job) for job in enumerate(jobs))
        except BrokenExecutor:
            raise OSError("A worker process was killed, perhaps for lack of memory.") from None

    def _on_cluster(self, work: Callable[..., Any], jobs: Sequence[Any]) -> Iterator[Any]:
        try:
            from distributed import Client, KilledWorker, as_completed
        except ImportError:
            raise InputError(f"--scheduler needs Dask. {install_hint('cluster')}") from None
        try:
            client = Client(self.scheduler, timeout=CONNECT_TIMEOUT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {self.scheduler}: {error}") from None
        with client:
            futures = [client.submit(_numbered, work, *job, pure=False) for job in enumerate(jobs)]
            for future in as_completed(futures, loop=client.loop):
                try:
                    yield future.result()
                except (KilledWorker, CancelledError) as error:
                    raise OSError(f"The cluster lost a job: {error}") from None
                future.release()


def _numbered(work: Callable[[Job], Result], index: int, job: Job) -> tuple[int, Result]:
    return index, work(job)
