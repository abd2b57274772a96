"""The child's side of a worker: answer requests on standard input, for as long as the parent lives.

No thread waits on standard input while another works: on Windows that blocks the import of numpy
(numpy issue 24290, CPython issue 78961).
"""

import gc
import os
import pickle
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, BinaryIO

import psutil

from ..language.errors import Fault, InputError

Jobs = Mapping[str, Callable[..., Any]]


def serve(jobs: Jobs) -> None:
    """Greet with this process's id, since the parent may know only that of a launcher. Then do each job."""
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    gc.set_threshold(200_000, 50, 100)  # a search keeps most of what it makes
    sys.setrecursionlimit(20_000)
    threading.stack_size(200 * 2**20)
    worker = threading.Thread(target=_work, args=(jobs, output), daemon=True)
    worker.start()
    with suppress(psutil.Error):
        parent = psutil.Process(int(sys.argv[1]))
        while worker.is_alive() and parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            worker.join(0.25)
    os._exit(0)


def _work(jobs: Jobs, output: BinaryIO) -> None:
    answer: object = os.getpid()
    with suppress(EOFError, BrokenPipeError):
        while True:
            output.write(pickle.dumps(answer))
            output.flush()
            answer = _answer(jobs, pickle.load(sys.stdin.buffer))


def _answer(jobs: Jobs, request: bytes) -> object:
    """The job's result, or the exception for the parent to raise."""
    try:
        job, arguments, options = pickle.loads(request)
        return jobs[job](*arguments, **options)
    except InputError as error:
        return error
    except Exception as error:
        return Fault.of(error)
