"""A Dask cluster as an executor that never waits in silence."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import suppress
from time import monotonic
from typing import Any

from ..language.errors import Fault, InputError
from .workers import Stopped

PATIENCE = 10.0  # seconds, for the scheduler to answer and for a worker to join


class Cluster(Executor):
    """If the cluster closes or is left without workers, every open job fails with an `InputError`."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client

            self.client = Client(address, timeout=PATIENCE, set_as_default=False)
        except ImportError:
            raise InputError("--scheduler needs Dask: install lemmacheck with its extra `dask`.") from None
        except (OSError, ValueError, RuntimeError):
            raise InputError(f"no Dask scheduler answers at {address}.") from None
        self.address = address
        self.jobs: dict[Future[Any], Any] = {}  # each with Dask's own future, which must be kept alive
        self.closing = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _lost(self, how: str = "has closed") -> InputError:
        return InputError(f"the Dask cluster at {self.address} {how}.")

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        job: Future[Any] = Future()
        if self.closing.is_set() or self.client.status != "running":
            raise self._lost()
        self.jobs[job] = self.client.submit(fn, *args, pure=False, **kwargs)
        self.jobs[job].add_done_callback(lambda remote: self._finish(job, remote))
        return job

    def _finish(self, job: Future[Any], remote: Any) -> None:
        with suppress(InvalidStateError):
            try:
                job.set_result(remote.result())
            except (InputError, Fault, Stopped) as error:
                job.set_exception(error)
            except Exception as error:
                failed = remote.status == "error"
                job.set_exception(self._lost(f"failed with {error!r}") if failed else self._lost())

    def _watch(self) -> None:
        staffed, error = monotonic(), self._lost("has no workers")
        while not self.closing.wait(0.5) and monotonic() < staffed + PATIENCE:
            try:
                staffed = monotonic() if self.client.nthreads(callback_timeout=PATIENCE) else staffed
            except Exception:  # Dask has many ways to say that the scheduler is gone
                error = self._lost()
                break
        self.closing.set()
        for job in list(self.jobs):
            with suppress(InvalidStateError):
                job.set_exception(error)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self.closing.set()
        with suppress(OSError):
            self.client.close(timeout=PATIENCE)
