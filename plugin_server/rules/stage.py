"""How far along a session's work is."""

import math
from typing import Literal, get_args

from plugin_server.records.git import TRUNKS
from plugin_server.rules.loose_ends import steps_of
from plugin_server.rules.pulls import pulls_of
from plugin_server.rules.standing import Standing

Stage = Literal["planned", "building", "committed", "in review", "shipped"]
STAGES: tuple[Stage, ...] = get_args(Stage)


def stage_of(standing: Standing) -> Stage | None:
    """The furthest stage reached. An edit after shipping begins the track again."""
    reached = _moments(standing)
    shipped = max((at for stage, at in reached if stage == "shipped"), default=0)
    if any(stage == "building" and at > shipped for stage, at in reached):
        reached = [(stage, at) for stage, at in reached if at > shipped]
    return max((stage for stage, _ in reached), key=STAGES.index, default=None)


def _moments(standing: Standing) -> list[tuple[Stage, float]]:
    records, commits = standing.situation.records, standing.git.commits
    moments: list[tuple[Stage, float]] = [("planned", 0)] if steps_of(standing.situation)[0] else []
    all_merged = bool(commits) and all(each.fate == "merged" for each in commits)  # the forge closed its PRs then
    states = {pull.url: pull.state for pull in pulls_of(standing)}
    for made in records.all_made():
        moments += [("planned", made.planned.at)] if made.planned else []
        moments += [("building", mark.at) for mark in made.edits.values()]
        moments += [("committed", call.mark.at) for call in made.commits if call.sha and not commits]
        moments += [("shipped" if made.push.branch in TRUNKS else "committed", made.push.mark.at)] if made.push else []
        told = [pr for pr in made.prs.values() if pr.url not in states]
        moments += [("in review", pr.mark.at) for pr in told if pr.state == "open" and not all_merged]
        moments += [("shipped", pr.mark.at) for pr in told if pr.state == "merged"]
    # Git's time for a commit is rounded down, and could fall before the edit that it holds.
    moments += [("shipped" if each.fate == "merged" else "committed", each.at + 1) for each in commits]
    # A pull request holds all that the session had committed.
    handed_in = max((at for stage, at in moments if stage not in ("planned", "building")), default=math.inf)
    stages: dict[str, Stage] = {"open": "in review", "merged": "shipped"}
    return moments + [(stages[state], handed_in) for state in states.values() if state in stages]
