import json

import pytest

from plugin_server.forges import gate_hook
from tests.scratch import cockpit, sh


@pytest.fixture
def repo(home, monkeypatch):
    sh(home.places.home, "git init -q --bare origin && git init -qb main shop")
    sh(folder := home.places.home / "shop", "git commit -qm First --allow-empty && git remote add origin ../origin")
    monkeypatch.chdir(folder)
    return folder


def test_hooks_in_a_tracked_folder_still_run_and_stay_untouched(repo):
    sh(repo, "mkdir hooks && printf '#!/bin/sh\\necho $0 >>../ran\\n' | tee hooks/pre-push >hooks/pre-commit")
    sh(repo, "chmod +x hooks/* && git add . && git commit -qm Hooks && git config core.hooksPath hooks")
    gate_hook.turn_on(str(repo))
    said = sh(repo, "git commit -qm Second --allow-empty && git push -q origin main 2>&1 && git status --porcelain")
    assert said.endswith("The push goes ahead.\n")
    assert (repo.parent / "ran").read_text().split() == ["hooks/pre-commit", "hooks/pre-push"]
    gate_hook.turn_off(str(repo))
    assert sh(repo, "git config core.hooksPath") == "hooks\n"


def test_an_outside_gate_records_rounds(repo):
    (found := repo.parent / "round.json").write_text('{"confidence": 0.9, "findings": [{"text": "Slow", "line": "4"}]}')
    cockpit("review", "record", str(found), "--by", "lint")
    (warning,) = json.loads(cockpit("review", "--json").output)["local"]["warnings"]
    assert warning["how"] == "still open"
    found.write_text("[]")
    assert "cannot be read" in cockpit("review", "record", str(found), code=1).output
