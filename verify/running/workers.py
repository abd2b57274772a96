"""Child processes that run jobs under limits on time and memory.

A child is a fresh interpreter on every platform. It runs a module that calls `serving.serve`.
"""

from __future__ import annotations

import io
import os
import pickle
import site
import subprocess
import sys
import sysconfig
import tempfile
import threading
from collections import defaultdict
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from time import monotonic
from types import FunctionType
from typing import Any

import cloudpickle
import psutil

from ..language.errors import Fault

MEMORY, KEPT_MEMORY, GRACE = 2 * 2**30, 380 * 2**20, 15.0
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_IDLE: defaultdict[str, list[Child]] = defaultdict(list)


class Stopped(Exception):
    """A job passed a limit, or was killed from outside. Its arguments are the cause, and the seconds that it ran."""

    def __str__(self) -> str:
        return str(self.args[0])


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Child:
    """`interpreter` is the process that does the work. In a virtual environment on Windows, a launcher starts it."""

    def __init__(self, server: str) -> None:
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the child
        self.interpreter: psutil.Process | None = None
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", server, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            env=os.environ | _ONE_THREAD,
            start_new_session=True,
        )

    @staticmethod
    def idle_or_new(server: str) -> Child:
        with suppress(IndexError):
            while (child := _IDLE[server].pop()).process.poll() is not None:
                child.end()
            return child
        return Child(server)

    def ask(self, message: bytes, answers: list[Any]) -> None:
        """Append the answer, unless the child dies first."""
        assert self.process.stdin and self.process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError, psutil.Error):
            if self.interpreter is None:
                self.interpreter = psutil.Process(pickle.load(self.process.stdout))
            pickle.dump(message, self.process.stdin)
            self.process.stdin.flush()
            answers.append(pickle.load(self.process.stdout))

    def memory(self) -> int:
        with suppress(psutil.Error):
            return int(self.interpreter.memory_info().rss) if self.interpreter else 0
        return 0

    def kill(self) -> None:
        with suppress(psutil.Error):
            if self.interpreter:
                self.interpreter.kill()
        self.process.kill()

    def end(self) -> str:
        """Wait for a dead child, and return the last line of its standard error."""
        with suppress(OSError), self.process:
            pass
        with self.errors:
            self.errors.seek(0)
            lines = self.errors.read().decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else ""


def warm_up(server: str) -> None:
    """Start a child now, so that it loads while this process reads its input."""
    _IDLE[server].append(Child(server))


class Pool:
    """Runs the jobs that the module `server` serves. Leaving the `with` block stops those still running here.

    Each thread of this process, or each worker of a given `executor`, minds one child.
    """

    def __init__(self, server: str, jobs: int, executor: Executor | None = None) -> None:
        self._server = server
        self._executor = executor or ThreadPoolExecutor(max(1, min(jobs, cores())))
        self._closing = None if executor else threading.Event()
        self._futures: list[Future[Any]] = []

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *error: object) -> None:
        for future in self._futures:
            future.cancel()
        if self._closing:
            self._closing.set()
            self._executor.shutdown()

    def submit(self, seconds: float, job: str, *args: Any, **options: Any) -> Future[Any]:
        pack = _packed if job == "simulate" else pickle.dumps  # only a simulation takes users' code
        future = self._executor.submit(guarded, self._server, seconds, pack((job, args, options)), self._closing)
        self._futures.append(future)
        return future


def _packed(message: object) -> bytes:
    """Functions of modules that are not installed travel by value, since a child may not find them."""
    homes = (*site.getsitepackages(), sysconfig.get_path("stdlib"), str(Path(__file__).parent.parent))

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            module = sys.modules.get(value.__module__) if isinstance(value, FunctionType | type) else None
            if module and not (getattr(module, "__file__", None) or homes[0]).startswith(homes):
                cloudpickle.register_pickle_by_value(module)
            return super().reducer_override(value)

    before = cloudpickle.list_registry_pickle_by_value()
    Packer(buffer := io.BytesIO()).dump(message)
    for name in cloudpickle.list_registry_pickle_by_value() - before:
        cloudpickle.unregister_pickle_by_value(sys.modules[name])
    return buffer.getvalue()


def guarded(server: str, seconds: float, message: bytes, closing: threading.Event | None) -> Any:
    """A job whose process is killed from outside starts again, twice at most."""
    started = monotonic()
    for _ in range(3):
        for answer in _attempt(server, seconds, message, closing or threading.Event()):
            if isinstance(answer, Exception):
                raise answer
            return answer
    raise Stopped("its process was killed three times", monotonic() - started)


def _attempt(server: str, seconds: float, message: bytes, closing: threading.Event) -> list[Any]:
    """The answer in a list, which is empty if the child was killed from outside."""
    child, started = Child.idle_or_new(server), monotonic()
    answers: list[Any] = []
    talk = threading.Thread(target=child.ask, args=(message, answers), daemon=True)
    talk.start()
    lacking = ""
    while talk.is_alive() and not lacking:
        talk.join(0.1)
        if child.memory() >= MEMORY:
            lacking = "memory"
        elif monotonic() > started + seconds + GRACE or closing.is_set():
            lacking = "time"
    if answers and not lacking and child.memory() < KEPT_MEMORY:
        _IDLE[server].append(child)
        return answers
    if not answers and not lacking:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(5)  # for its own exit status
    child.kill()
    talk.join()
    error = child.end()
    if answers:
        return answers
    if lacking:
        raise Stopped(f"its process ran out of {lacking}", monotonic() - started)
    if child.process.returncode >= 0 and error:
        raise Fault(f"a child process {'failed' if child.interpreter else 'could not start'}: {error}")
    return []
