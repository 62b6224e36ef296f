"""Uncommitted and unpushed work, against real git."""

import os
import subprocess
import time

import pytest

from tests.scratch import kinds

HOURS = 3600


class Repo:
    """Its clock is that of the session's log."""

    def __init__(self, home, remote=True):
        self.root = home.places.home / "shop"
        self.root.mkdir()
        self.log = home.session(cwd=str(self.root), at=time.time() - 9 * HOURS).prompt()
        self.sh("git init -qb main && git commit -qm First --allow-empty")
        if remote:
            self.sh("git init -q --bare ../origin && git remote add origin ../origin && git push -qu origin main")

    def sh(self, command):
        self.log.at += 2
        who = {"NAME": "A", "EMAIL": "a@example.com", "DATE": f"{int(self.log.at)} +0000"}
        env = {f"GIT_{role}_{field}": value for role in ("AUTHOR", "COMMITTER") for field, value in who.items()}
        env |= {"PATH": os.environ["PATH"], "HOME": str(self.root.parent)}
        done = subprocess.run(command, shell=True, cwd=self.root, env=env, check=True, capture_output=True, text=True)
        self.log.at += 2
        return done.stdout

    def edit(self, name, log=None):
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).write_text(str(self.log.at))
        (log or self.log).edit(self.root / name).reply()

    def run(self, command, **operation):
        self.log.call("Bash", command=command).result({"gitOperation": operation}, text=self.sh(command)).reply()

    def open(self):
        return [each.text for each in self.log.verdict().loose_ends]


@pytest.fixture
def repo(home):
    return Repo(home)


def test_uncommitted_work_is_listed_at_once_and_red_after_two_quiet_hours(repo):
    repo.edit("new dir/naïve [*].py")
    (repo.root / "not mine.py").write_text("")
    assert (repo.open(), repo.log.verdict().state) == (["1 file not committed: new dir/naïve [*].py"], "ready")
    assert repo.log.quiet_for(2 * HOURS + 1).verdict().state == "loose_ends"


def test_a_file_belongs_to_the_last_session_that_edited_it(home, repo):
    repo.edit("a.py")
    other = home.session("s2", cwd=str(repo.root), at=repo.log.at).prompt()
    repo.edit("a.py", other)
    assert (repo.open(), kinds(other.verdict().loose_ends)) == ([], ["uncommitted"])


def test_a_change_by_hand_after_a_commit_is_not_the_sessions(repo):
    repo.edit("a.py")
    repo.sh("git add . && git commit -qm Mine && echo more >> a.py")
    assert repo.open() == []


def test_a_subagents_edit_counts_and_an_ignored_file_does_not(repo):
    (repo.root / ".git/info/exclude").write_text(".env")
    repo.edit(".env")
    repo.edit("b.py", repo.log.subagent())
    assert repo.open() == ["1 file not committed: b.py"]


@pytest.mark.parametrize("commit", ["git commit -m Rates", "git commit -qm Rates"])
def test_a_commit_is_unpushed_through_a_rebase_until_it_is_pushed(repo, commit):
    repo.sh("git checkout -qb rates")
    repo.edit("a.py")
    assert repo.log.recap().stage == "building"
    repo.run(f"git add . && {commit}")
    repo.sh("git checkout -q main && git commit -qm Other --allow-empty && git rebase -q main rates")
    assert (repo.open(), repo.log.recap().stage) == (["1 commit not pushed: Rates"], "committed")
    repo.sh("git push -q origin rates")
    assert (repo.open(), repo.log.recap().stage) == ([], "committed")
    repo.log.plain("pr-link", prNumber=7, prUrl="javascript:alert(1)")
    assert (repo.log.recap().stage, repo.log.recap().prs.latest[0].url) == ("in review", "")
    repo.sh("git push -q origin rates:main")
    assert repo.log.recap().stage == "shipped"
    repo.edit("b.py")
    assert repo.log.recap().stage == "building"


def test_a_branch_merged_locally_is_no_loose_end_but_a_commit_on_the_trunk_is(repo):
    repo.run("git checkout -qb rates && git commit -m Rates --allow-empty")
    repo.sh("git checkout -q main && git merge -q rates")
    assert repo.open() == []
    repo.run("git commit -m Direct --allow-empty")
    assert repo.open() == ["1 commit not pushed: Direct"]


def test_a_pushed_branch_that_the_forge_deleted_stays_pushed(repo):
    repo.run("git checkout -qb rates && git commit -m Rates --allow-empty")
    repo.run("git push -q origin rates", push={"branch": "rates"})
    repo.sh("git push -q origin :rates")
    assert repo.open() == []


def test_without_a_remote_nothing_is_unpushed(home):
    repo = Repo(home, remote=False)
    repo.run("git commit -m Rates --allow-empty")
    assert (repo.open(), repo.log.recap().commits.total) == ([], 1)


def test_a_repository_without_commits(home):
    root = home.places.home / "new"
    subprocess.run(["git", "init", "-q", root], check=True)
    (root / "a.py").write_text("")
    log = home.session(cwd=str(root)).prompt().edit(root / "a.py").call("Bash", command="git commit").result().reply()
    assert kinds(log.verdict().loose_ends) == ["uncommitted"]


def test_a_broken_checkout_is_grey_and_never_clean(repo):
    repo.edit("a.py")
    (repo.root / ".git/index").write_text("broken")
    assert "Cannot read git" in repo.log.recap().git_problem
    assert repo.log.quiet_for(3 * HOURS).verdict().state == "unknown"
