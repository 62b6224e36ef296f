import subprocess

from plugin_server.records.repos import repo_of


def test_a_worktree_or_a_subfolder_belongs_to_its_repository(tmp_path):
    script = "git init -q shop && cd shop && git commit -qm x --allow-empty && git worktree add -q ../elsewhere"
    identity = {f"GIT_{role}_{part}": "x" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    subprocess.run(script, shell=True, cwd=tmp_path, env=identity | {"HOME": str(tmp_path)}, check=True)
    for folder in ("shop", "shop/src/deep", "elsewhere", "elsewhere/src", "shop/.worktrees/removed"):
        assert repo_of(str(tmp_path / folder), str(tmp_path)) == str(tmp_path / "shop")


def test_dotfiles_in_git_do_not_swallow_other_folders(tmp_path):
    (tmp_path / ".git").mkdir()
    assert repo_of(str(tmp_path / "notes"), str(tmp_path)) == str(tmp_path / "notes")
