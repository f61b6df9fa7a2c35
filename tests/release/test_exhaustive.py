"""The slow checks. The state-reading figures are from a separate implementation."""

import pytest
from helpers import check, replays


@pytest.mark.parametrize("algorithm", ["ssrmin", "ssrmin-fresh"])
@pytest.mark.parametrize("daemon", ["central", "distributed"])
def test_five_nodes_converge(algorithm, daemon):
    result = check(algorithm, 5, "state-reading", "--daemon", daemon)
    assert (result["configurations"], result["legitimate"], result["worst_case_steps"]) == (7962624, 90, 77)


@pytest.mark.parametrize("nodes", [5, 6])
@pytest.mark.parametrize("arguments", [[], ["--with-hold"]])
def test_ssrmin_fresh_holds_on_larger_rings(nodes, arguments):
    assert check("ssrmin-fresh", nodes, "message-passing", *arguments)["holds"]


def test_ssrmin_fails_on_five_nodes():
    assert check("ssrmin", 5, "message-passing", status=1)["failure"] == "gap"


@pytest.mark.parametrize("algorithm, nodes", [("ssrmin", 4), ("ssrmin-fresh", 3), ("ssrmin-fresh", 4)])
def test_lemma_9(algorithm, nodes):
    found = check(algorithm, nodes, "message-passing", "--start", "any", status=1 if algorithm == "ssrmin" else 3)
    assert found["probability_one"] and found["holds_once_settled"] == (algorithm == "ssrmin-fresh")


def test_ssrmin_has_a_fair_run_that_never_settles():
    found = check("ssrmin", 3, "message-passing", "--start", "any", "--out", "found", status=1)
    assert (found["probability_one"], found["convergence"]) == (True, False)
    assert replays("found")["verdict"] == "not-stabilized"


@pytest.mark.parametrize("k, converges", [(7, False), (8, True)])
def test_the_k_that_two_messages_a_link_need(k, converges):
    assert (
        check("dijkstra-k", 3, "message-passing", "--start", "any", "--capacity", 2, "--k", k, status=1)["convergence"]
        == converges
    )


def test_hermans_ring_of_13():
    assert check("herman", 13, "state-reading", "--daemon", "synchronous")["worst_expected_steps"] == pytest.approx(
        320 / 13
    )
