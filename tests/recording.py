"""Which strategies lead to a claim's proof."""

from dataclasses import replace
from unittest.mock import patch

from verify.kernel.verdicts import judge
from verify.search import certify
from verify.search.budget import Budget
from verify.search.strategies import strategies


def successful_strategies(claim, seconds=120):
    """The verdict, and the name of each strategy that proved some goal on the way."""
    names = set()

    def noting(name, attempt):
        proof = attempt()
        names.update([name] if proof else [])
        return proof

    def watched(strategy):
        def attempts(prover, goal):
            return (lambda a=attempt: noting(strategy.name, a) for attempt in strategy.attempts(prover, goal))

        return replace(strategy, attempts=attempts)

    with patch.object(certify, "strategies", lambda goal: list(map(watched, strategies(goal)))):
        certificate = certify.searched(claim.statement, Budget(seconds)).certificate
    return judge(claim.statement, certificate).verdict, names
