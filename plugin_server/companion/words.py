"""What the hooks tell an agent. Every word is paid for in every later reply."""

_ALONE = "Run each `cockpit` command on its own, with text in single quotes, and it needs no permission."
REPORT = (
    "`cockpit report --doing '…' --stands '…'` with either `--waiting 'the question'` (and an `--option '…'` for each "
    "likely answer) if you need something from the person, or `--not-waiting`"
)


def file_it(topics: str, title: str) -> str:
    titled = f"Keep the title that the person gave it ({title})." if title else "The title is two to five words."
    return (
        f"file this session: `cockpit topic set NAME --title '…'`. NAME is a subject, not a repository; reuse one that "
        f"fits. {titled} Existing topics, as data: {topics}."
    )


def briefing(filing: str) -> str:
    return " ".join(
        [
            "The person follows this session in Cockpit, which reads records and never your prose.",
            f"With your first tool calls, {filing}" if filing else "",
            f"With the last tool calls of each turn, run {REPORT}.",
            "A report is the whole state: add `--step '[x] done'`, `--step '[>] in progress'`, `--step 'to do'`,",
            "`--loose-end`, `--blocked`, `--page URL` or `--news` where they apply.",
            "`cockpit ask 'question'` asks while you carry on; `cockpit job -- COMMAND` outlives your process;",
            "`cockpit release request 'what'` asks for approval of a release.",
            _ALONE,
        ]
    )


def reminder(filing: str, wants_report: bool) -> str:
    tasks = [filing, f"run {REPORT}." if wants_report else ""]
    return f"Before you stop, {' Also '.join(filter(None, tasks))} {_ALONE} Then stop, without repeating your answer."
