"""Check generated claims, and print each fault and the counts. The exit status is 1 if there was a fault."""

import argparse
import sys
from collections import Counter

from comparison import CITATION_SHARE, trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--work", type=int, default=100, help="the limit of each search, in about milliseconds")
    parser.add_argument("--citations", type=float, default=CITATION_SHARE, help="the share of claims that cite a lemma")
    options = parser.parse_args()
    sys.setrecursionlimit(10_000)
    counts = Counter()
    for number, trial in enumerate(trials(options.count, options.seed, options.work, options.citations), 1):
        counts[f"{trial.verdict} {trial.evidence}".strip()] += 1
        counts.update(f"{'citing ' if trial.case.lemma else ''}steps {verdict}" for verdict in trial.steps)
        if trial.fault:
            counts["faults"] += 1
            print(f"claim {number}: {trial.case}\n  {trial.fault}", flush=True)
        if number % 250 == 0 or number == options.count:
            print(f"{number} claims:", ", ".join(f"{n} {key}" for key, n in sorted(counts.items())), flush=True)
    return int(counts["faults"] > 0)


if __name__ == "__main__":
    sys.exit(main())
