"""Limits, interruptions, and clusters."""

import json
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from verify import Claim, check_all, simulate
from verify.running import workers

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
    with LocalCluster(2, 1, host="127.0.0.1", dashboard_address=None) as cluster, Client(cluster) as client:
        worker = psutil.Process(next(iter(cluster.workers.values())).pid)
        (killer := threading.Thread(target=lambda: children(worker) and worker.kill())).start()
        remote = run(*arguments, "--scheduler", cluster.scheduler_address)
        killer.join()
        assert not worker.is_running()
        assert check_all(EASY, executor=client.get_executor())[0].verdict == "proved"
    assert json.loads(remote.stdout) == json.loads(run(*arguments).stdout)
