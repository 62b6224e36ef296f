"""`make demo`: real CloudCLI and Claude Code on a scratch HOME, with invented sessions in every state."""

import argparse
import contextlib
import os
import signal
import threading
import time

from e2e.rig.gitea import Gitea
from e2e.rig.lab import ACCOUNT, Lab
from e2e.rig.model import WITH_WORKFLOWS, agent, bash, call, fail, question, say, steps, workflow
from e2e.rig.pagers import Alertmanager

BRIEF = """Goal: Check the table of rates.
Context: It is in the books repository.
Constraints: Change nothing else.
Definition of done: Every rate has a source.
"""
TEN_DAYS = 10 * 86400


def populate(lab):
    """Gives the sessions by title."""
    sessions = {}

    def start(name, repo, prompt, *replies, **options):
        session = sessions[name.rpartition("] ")[2]] = lab.chat(prompt, *replies, name=name, repo=repo, **options)
        return session

    old = start("[checkout] old basket cleanup", "shop", "Remove the old basket code", say("Removed.")).done()
    os.utime(old.path, (time.time() - TEN_DAYS,) * 2)
    start("why is CI slow", "infra", "Why is CI slow?", say("Most of the time goes on restoring the cache.")).done()
    damaged = start("import supplier list", "books", "Import the supplier list", say("Imported.")).done()
    damaged.path.write_bytes(b"\x00\xff not a transcript\n")

    refused = fail("Your credit balance is too low to access the Anthropic API.")
    start("[backups] restore drill", "infra", "Run the restore drill", refused).done()

    start("[search] synonyms list", "shop", "Draft a list of synonyms", say("Forty pairs are drafted.")).done()
    left = steps(2, "Export the catalogue", "Build the new index", "Compare results", "Switch the alias")
    start("[search] reindex catalogue", "infra", "Reindex the catalogue", *left, say("The index is built.")).next(
        "complete"
    )

    start(
        "[checkout] coupon rounding", "shop", "Fix the coupon rounding", say("It rounds once now, at the end.")
    ).done()
    card = lab.model.on("Run the card tests", bash("./job.sh cards"))
    wallet = lab.model.on("Run the wallet tests", bash("./job.sh wallets"))
    both = agent("Test card payments", card) + agent("Test wallet payments", wallet, model="haiku")
    start("[checkout] payment tests", "shop", "Test each payment method", both, say("Two agents are on it.")).next(
        "complete"
    )
    asked = question("Keep guest checkout?", ("Keep it", "No account needed"), ("Drop it", "Everyone signs in"))
    start(
        "[checkout] sign-in step", "shop", "Simplify the sign-in step", call("AskUserQuestion", questions=[asked])
    ).next("permission_request")

    closing = workflow(lab.model, "totals"), say("The month-end workflow is running.")
    start("[vat-return] month end", "books", "Close the month", *closing, **WITH_WORKFLOWS).next("complete")
    lab.model.on("A person supervises", say("This is the demo's scripted model, so every aside gets this answer."))

    lab.model.on("Goal: Report failed payments", bash("./job.sh", "Query the payments"), say("No payment has failed."))
    loop = ("--goal", "Report failed payments", "--every", "1h", "--topic", "checkout", "--dir", lab.repo("shop"))
    lab.sign_in_cockpit().cockpit("loop", "create", "payment watch", *loop)
    for _ in range(2):
        sessions["payment watch"] = lab.run_loop("payment watch")

    start("[vat-return] Q3 receipts", "books", "Collect the Q3 receipts", say("All 214 receipts are filed.")).done()
    going = steps(3, "Fetch payouts", "Fetch orders", "Match by reference", "Match by amount", "Write the report")
    start(
        "[vat-return] reconcile payouts",
        "books",
        "Reconcile the payouts",
        *going,
        call("Write", file_path=str(lab.repo("books") / "match.py"), content="RULES = ['reference']\n"),
        bash("git add match.py && git commit -m 'Match payouts by reference'", "Commit the matcher"),
        call("Write", file_path=str(lab.repo("books") / "amounts.py"), content="TOLERANCE = 0.01\n"),
        bash("cockpit report --doing 'Matching payouts to orders' --stands '188 of 214 match' --not-waiting"),
        bash("./job.sh match", "Match by amount"),
        toolsSettings={"allowedTools": ["Write", "Bash(git:*)"]},
    ).wrote("job.sh match")
    deploy = say("The new rates pass the tests. Deploying them to staging.") + bash("./deploy.sh", "Deploy the rates")
    start("[vat-return] new tax rates", "shop", "Roll out the new tax rates", deploy, say("Deployed.")).next(
        "permission_request"
    )
    brief = lab.write("brief.md", BRIEF)
    lab.model.on("Task: Rate table", bash("./job.sh table", "Check the table"))
    parent = {"CLAUDE_CODE_SESSION_ID": sessions["reconcile payouts"].id}
    lab.cockpit("dispatch", "--title", "Rate table", "--brief", brief, "--repo", lab.repo("books"), **parent)
    return sessions


def fill_panels(lab):
    alertmanager, gitea = Alertmanager(lab), Gitea(lab).publish("shop")
    alertmanager.fire(
        ("PaymentErrors", "critical", "checkout", "5 % of card payments fail"),
        ("SlowSearch", "warning", "search", "p95 is above 800 ms"),
        ("BackupLate", "warning", "backups", "no snapshot for 26 hours"),
    )
    coupons = gitea.open_pull("Round coupons once", "coupons", "coupons")
    gitea.review(
        coupons,
        "REQUEST_CHANGES",
        "One thing left.",
        coupons="This rounds half-cents up.\n```suggestion\nround_half_even\n```",
    )
    gitea.check(coupons, "unit tests", "failure")
    gitea.review(synonyms := gitea.open_pull("Add search synonyms", "synonyms", "synonyms"), "APPROVED")
    gitea.check(synonyms, "unit tests", "success")
    gitea.open_pull("Drop the old basket", "basket", "basket")
    lab.run("sh", "-c", "git fetch -q && git worktree add -q ../coupons coupons", cwd=lab.repo())
    found = [
        {"path": "coupons", "line": 1, "text": "Half-cents may round differently."},
        {"path": "job.sh", "text": "No test covers a zero total."},
    ]
    round_ = lab.write("round.json", {"confidence": "high", "effort": "low", "findings": found})
    lab.cockpit("review", "record", round_, cwd=lab.home / "work/coupons")
    lab.config.write_text(lab.config.read_text() + gitea.settings + alertmanager.settings)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=3002)
    port = parser.parse_args().port
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), Lab(port) as lab:
        print("Starting CloudCLI and a dozen sessions...", flush=True)
        populate(lab.install().start().await_plugin())
        try:
            fill_panels(lab)
        except FileNotFoundError as error:
            print(f"The panels stay empty. {error}", flush=True)
        print(
            f"Open {lab.url} and sign in as {ACCOUNT['username']} / {ACCOUNT['password']}. Ctrl-C ends it.", flush=True
        )
        threading.Event().wait()


if __name__ == "__main__":
    main()
