import pytest

from plugin_server.rules.names import join
from tests.scratch import CASES, kinds


@pytest.mark.parametrize("case", CASES)
def test_a_recorded_situation_reads_as_it_was(home, case):
    expected = home.stage(case)
    verdict = home.verdict(expected["session_id"])

    assert verdict.state in expected["states"]
    assert verdict.turn == expected["turn"]
    if reason := expected.get("waiting_for") or (expected.get("missed_prompt") and "missed_prompt"):
        assert kinds(verdict.reasons) == [reason]
    found = {
        "steps": [verdict.steps.done, verdict.steps.total],
        "prompts": verdict.prompts,
        "title": join(verdict.topic, verdict.title),
        "background": sum(each.status == "running" and not each.workflow for each in verdict.agents + verdict.jobs),
    }
    assert {key: found[key] for key in found if key in expected} == {
        key: expected[key] for key in found if key in expected
    }
    if "agents" in expected:  # a resume records a lost agent as stopped
        assert [each.status for each in verdict.agents] in (
            expected["agents"],
            ["killed"] * (case == "agent-killed/resumed"),
        )
    assert home.verdict(expected["session_id"]) == verdict, "the cache gives another answer"


@pytest.mark.parametrize(
    ("case", "why"),
    [
        ("permission-allow/open", "Run ./deploy.sh 8"),
        ("permission-midstream/open", "Asks for permission"),
        ("question/open", "Which quarter?"),
        ("plan/open", "Approve the plan"),
        ("permission-timeout/timed-out", "Missed: Run ./deploy.sh 1"),
        ("error-400/ended", "API Error: 400 bad request"),
        ("agent-killed/dead", "Died with work running: Scan"),
        ("shell-failed/finished", "Failed: Run job.sh"),
        ("workflow/done", "Finished: Close the books"),
        ("agent-next-message/done", "Agent was cut off: Check stock"),
        ("steps-tasks/partial", "2 steps left"),
    ],
)
def test_the_second_line_says_why(home, case, why):
    assert home.verdict(home.stage(case)["session_id"]).decision.text == why


def test_a_workflow_lists_its_agents_and_its_failed_phase(home):
    verdict = home.verdict(home.stage("workflow/done")["session_id"])
    assert [(each.phase, each.label, each.status) for each in verdict.agents] == [
        ("Gather", "bank", "completed"),
        ("Gather", "card", "failed"),
        ("Check", "check", "completed"),
        ("Report", "report", "completed"),
    ]
    assert [each.text for each in verdict.loose_ends] == ["Gather failed: card"]
