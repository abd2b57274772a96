"""Limits, interruptions, and clusters."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from verify import Claim, InputError, check_all, simulate
from verify.running import cluster, workers

EASY = Claim("easy", scalars=["a"], show="a^2 >= 0")
SWEEP = {"target": "storm/theorem-2-repaired", "values": {"T": [500, 600]}, "seeds": range(3), "problems": ["ratio"]}


def children(parent):
    for _ in range(600):
        if found := parent.children(recursive=True):
            return found
        time.sleep(0.05)
    raise AssertionError("no child started")


@pytest.fixture
def fresh():
    for idle in workers._IDLE.values():
        while idle:
            (child := idle.pop()).kill()
            child.end()


def test_one_hard_claim_costs_one_unknown():
    hard, easy = check_all("storm/theorem-1-repaired", EASY, timeout=1)
    assert (hard.verdict, easy.verdict) == ("unknown", "proved") and "Time ran out" in hard.reason


def test_a_child_past_its_memory_is_stopped(monkeypatch, fresh):
    monkeypatch.setattr(workers, "MEMORY", 2**20)
    (result,) = check_all(EASY)
    assert result.verdict == "unknown" and "ran out of memory" in result.reason


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_process_and_the_old_report(how, tmp_path):
    (tmp_path / "report.md").write_text("old")
    command = psutil.Popen(
        ["verify", "report", "storm", "--force", "--out", tmp_path], stderr=subprocess.PIPE, text=True
    )
    found = children(command)
    command.send_signal(how)
    assert command.communicate()[1] == "Interrupted.\n" * (how == signal.SIGINT)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(found, 20)[1])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_number_of_workers_and_a_killed_one_change_nothing(fresh):
    threading.Thread(target=lambda: [child.kill() for child in children(psutil.Process())]).start()
    with ThreadPoolExecutor(1) as one:
        assert simulate(**SWEEP) == simulate(**SWEEP, executor=one)


def test_a_dask_cluster_gives_the_same_numbers_although_a_worker_dies(run):
    from distributed import Client, LocalCluster

    arguments = ["simulate", SWEEP["target"], "--set=T=500,600", "--seeds=4", "--json"]
    with LocalCluster(2, 1, host="127.0.0.1", dashboard_address=None) as local, Client(local) as client:
        worker = psutil.Process(next(iter(local.workers.values())).pid)
        (killer := threading.Thread(target=lambda: children(worker) and worker.kill())).start()
        remote = run(*arguments, "--scheduler", local.scheduler_address)
        killer.join()
        assert not worker.is_running()
        assert check_all(EASY, executor=client.get_executor())[0].verdict == "proved"
    assert json.loads(remote.stdout) == json.loads(run(*arguments).stdout)


def test_a_child_that_cannot_start_says_why(monkeypatch, fresh, tmp_path):
    (tmp_path / "flint.py").write_text("raise ImportError('no flint here')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (result,) = check_all(EASY.replace(expect="unknown"))
    assert result.status == 2 and "could not start: ImportError: no flint here" in result.fault


def test_an_internal_error_is_no_unknown(run, tmp_path):
    (tmp_path / "clarabel.py").write_text("raise RecursionError('too deep')")
    done = run("check", "storm/lemma-1", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 2 and "internal error" in done.stdout and "RecursionError: too deep" in done.stdout


def test_a_stopped_search_reports_its_time(monkeypatch, fresh):
    monkeypatch.setattr(workers, "GRACE", 0.05)
    (result,) = check_all("storm/theorem-1-repaired", timeout=0.01)
    assert "ran out of time" in result.reason and result.seconds > 0


@pytest.mark.parametrize("cause", ["has no workers", "has closed"])
def test_a_cluster_that_cannot_work_ends_the_wait(cause, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(cluster, "PATIENCE", 2 if cause == "has no workers" else 10)
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as local,
        cluster.Cluster(local.scheduler_address) as ours,
    ):
        if cause == "has closed":
            threading.Timer(1, local.close).start()
        with pytest.raises(InputError, match=cause):
            check_all(EASY, executor=ours)
