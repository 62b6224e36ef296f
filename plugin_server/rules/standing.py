"""A situation, with what has been settled about it so far."""

from msgspec import Struct

from plugin_server.rules.git_work import GitWork, git_work_of
from plugin_server.rules.jobs import Jobs, jobs_of
from plugin_server.rules.prompts import OpenPrompt, open_prompt
from plugin_server.rules.situation import Situation
from plugin_server.rules.turn import Turn, turn_of


class Standing(Struct):
    situation: Situation
    jobs: Jobs
    prompt: OpenPrompt | None
    turn: Turn
    git: GitWork

    @property
    def at_rest(self) -> bool:
        return self.turn.name not in ("running", "waiting") and not self.jobs.running_in_background()


def standing_of(situation: Situation) -> Standing:
    jobs = jobs_of(situation)
    prompt = open_prompt(situation, jobs)
    return Standing(situation, jobs, prompt, turn_of(situation, jobs, prompt), git_work_of(situation))
