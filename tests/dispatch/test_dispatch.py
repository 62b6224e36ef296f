from pathlib import Path

import pytest

from plugin_server.dispatch import worktrees
from plugin_server.dispatch.brief import checked_title, first_message
from plugin_server.errors import Refusal
from tests.scratch import cockpit, sh


@pytest.fixture
def repo(home):
    sh(home.places.home, "git init -qb main shop && cd shop && git commit -qm First --allow-empty")
    return home.places.home / "shop"


@pytest.mark.parametrize("shape", ["## {}\r\ntext\r\n", "**{}:** text\n", "1. {}: text\n", "{}\n---\ntext\n"])
def test_a_briefs_sections_however_they_are_marked(shape):
    sections = [shape.format(name) for name in ("GOAL", "Context", "Constraints", "Definition of Done")]
    assert first_message("Cart", "".join(sections), by_agent=True).startswith("Task: Cart")
    with pytest.raises(Refusal, match=r"lacks: Constraints\."):
        first_message("Cart", "".join(sections).replace("Constraints", "Notes"), by_agent=True)


def test_an_agents_long_title():
    with pytest.raises(Refusal, match="noun first and has 12"):
        checked_title("Fix the cart bug", by_agent=True)


@pytest.mark.parametrize(
    ("prepare", "branch", "base", "cause"),
    [
        ("rm -rf .git", "cart", None, "not in a git repository"),
        ("rm -rf .git && git init -q", "cart", None, "no commits"),
        ("git branch cart", "cart", None, "exists"),
        ("true", "cart", "--output=x", "There is no"),
        ("true", "../out", None, "cannot be a branch"),
        (
            "printf '#!/bin/sh\\nexit 1' >.git/hooks/post-checkout && chmod +x .git/hooks/*",
            "cart",
            None,
            "git worktree",
        ),
    ],
)
def test_a_failure_names_its_cause_and_leaves_nothing(repo, prepare, branch, base, cause):
    sh(repo, prepare)
    before = sh(repo, "ls -A; git branch 2>&1 || true")
    with pytest.raises(Refusal, match=cause):
        worktrees.create(*worktrees.plan(str(repo), branch, base))
    assert sh(repo, "ls -A; git branch 2>&1 || true") == before


def test_a_worktree_with_an_ignored_file_is_not_removed(repo):
    tree, start = worktrees.plan(str(repo), "cart", None)
    worktrees.create(tree, start)
    assert (sh(repo, "git status --porcelain"), worktrees.loses_nothing(tree)) == ("", True)
    sh(tree.path, "echo .env >.gitignore && git add . && git commit -qm Ignore && touch .env")
    with pytest.raises(Refusal):
        worktrees.remove(tree)
    assert Path(tree.path, ".env").exists()


def test_without_the_host_nothing_is_made(repo):
    (brief := repo.parent / "brief.md").write_text("Do it")
    assert (
        "not running"
        in cockpit("dispatch", "--title", "Cart", "--brief", str(brief), "--repo", str(repo), code=1).output
    )
    assert not (repo / ".worktrees").exists()
