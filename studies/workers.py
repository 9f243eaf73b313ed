"""Independent jobs, spread over this machine's cores or over a Dask cluster."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pickle import PicklingError
from typing import Any, Protocol, TypeVar, runtime_checkable

from bgswitch.common.errors import InputError, PluginError, install_hint, require_range
from bgswitch.common.output import EXTRA_FIGURE_FORMATS, figures_also_as
from bgswitch.common.progress import progress
from bgswitch.common.registry import carrying_plugins

Job = TypeVar("Job")
Result = TypeVar("Result")
MAX_JOBS = 512
CONNECT_TIMEOUT = 10  # s


@runtime_checkable
class Runner(Protocol):
    """`Workers`, or a `Journal` that keeps their results."""

    def map(
        self, work: Callable[[Job], Result], jobs: Sequence[Job], label: str = ""
    ) -> list[Result]: ...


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
            if self.scheduler:
                raise InputError(
                    "--jobs counts local processes, so it does not go with --scheduler."
                )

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
        if jobs:
            work = partial(_drawing, EXTRA_FIGURE_FORMATS.get(), carrying_plugins(work))
            yield from progress(spread(work, jobs), label, len(jobs))

    def _on_cores(self, work: Callable[..., Any], jobs: Sequence[Any]) -> Iterator[Any]:
        from joblib import Parallel, cpu_count, delayed
        from joblib.externals.loky.process_executor import TerminatedWorkerError

        count = max(1, min(self.jobs or cpu_count(), len(jobs)))
        pool = Parallel(count, return_as="generator_unordered", batch_size=1)
        try:
            yield from pool(delayed(_numbered)(work, *job) for job in enumerate(jobs))
        except TerminatedWorkerError as error:
            raise OSError(_death(str(error))) from None
        except (BrokenExecutor, PicklingError) as error:
            # The cause is the text of a traceback from another thread or process.
            raise _undelivered(
                str(error.__cause__ or error).strip('"\n').splitlines()[-1]
            ) from error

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
            run = _unpacker(version("bgswitch"))
            futures = [client.submit(run, _packed(work, *x), pure=False) for x in enumerate(jobs)]
            for future in as_completed(futures, loop=client.loop):
                try:
                    outcome = future.result()
                except (KilledWorker, CancelledError) as error:
                    raise OSError(f"The cluster lost a job: {error}") from None
                if isinstance(outcome, str):
                    raise InputError(outcome)
                yield outcome
                future.release()


def as_workers(given: Any) -> Any:
    """What a `workers` argument stands for. A number is that many local processes."""
    if given is None or type(given) is int:
        return Workers(given)
    if not isinstance(given, Runner):
        raise InputError(f"workers must be a number of processes or a Workers, not {given!r}.")
    return given


def _death(report: str) -> str:
    codes = re.search(r"exit codes of the workers are \{(.*)\}", report)
    if codes and "SIGKILL" not in codes[1]:
        return f"A worker process crashed with {codes[1]}."
    return "A worker process was killed, perhaps for lack of memory."


def _undelivered(cause: str) -> PluginError:
    return PluginError(
        f"A job cannot be passed to a worker process, or its result back: {cause.rstrip('.')}. "
        "With --jobs 1 nothing is passed."
    )


def _packed(work: Callable[..., Any], index: int, job: Any) -> bytes:
    from cloudpickle import dumps

    try:
        return dumps((_numbered, work, index, job))
    except Exception as error:
        raise _undelivered(f"{type(error).__name__}: {error}") from error


def _unpacker(wanted: str) -> Callable[[bytes], Any]:
    """What a worker runs. It travels by value and the job as bytes, so the scheduler, which
    unpickles all that it is sent, needs no bgswitch. A worker unfit for the job answers why."""

    def run(packed: bytes) -> Any:
        import pickle
        from importlib.metadata import distributions

        found = next((each.version for each in distributions(name="bgswitch")), None)
        if found != wanted:
            has = f"bgswitch {found}" if found else "no bgswitch"
            return f"A worker of the cluster has {has}. Install version {wanted} on every worker."
        try:
            function, *arguments = pickle.loads(packed)
        except Exception as error:
            return f"A worker of the cluster cannot load a job: {type(error).__name__}: {error}"
        return function(*arguments)

    return run


def _drawing(formats: tuple[str, ...], work: Callable[[Job], Result], job: Job) -> Result:
    with figures_also_as(*formats):
        return work(job)


def _numbered(work: Callable[[Job], Result], index: int, job: Job) -> tuple[int, Result]:
    return index, work(job)
