import shutil

import pytest

from fixtures.package_sources import PLAIN_GIT, Repository, lock_of, manifest, register, versions_in


@pytest.fixture
def repository(game):
    game.environment |= PLAIN_GIT
    return Repository(game, "dépôt 1")


def use(game, table, *others):
    game.configure(plugins=["ENTRY", *others])
    game.replace("game.toml", '"ENTRY"', table)


def test_a_commit_stays_locked_until_an_update(game, repository):
    first = repository.commit({"manifest.toml": manifest("ai", "1.0.0")})
    game.write(
        "plugins/kit/manifest.toml", manifest("kit", "1.0.0", ai="{ git = '../../../dépôt 1' }")
    )
    game.configure()
    game.holm("install")
    locked = lock_of(game)["ai"]
    assert (locked["git"], locked["commit"]) == ("../dépôt 1", first)

    second = repository.commit({"manifest.toml": manifest("ai", "1.1.0")})
    assert "Fetching" not in game.holm("install", "--locked").errors
    shutil.rmtree(game.path / "build")
    assert "Fetching" in game.holm("install", "--locked").errors
    assert lock_of(game)["ai"] == locked

    game.holm("update", "ai")
    assert (lock_of(game)["ai"]["commit"], versions_in(game)["ai"]) == (second, "1.1.0")
    shutil.rmtree(repository.path)
    game.holm("run", "--ticks", 1)


def test_rev_is_a_tag_a_branch_or_a_commit(game, repository):
    first = repository.commit({"manifest.toml": manifest("ai", "1.0.0")})
    repository.commit({"manifest.toml": manifest("ai", "2.0.0")})
    repository.git("tag", "--annotate", "--message=Two", "v2")
    repository.commit({"manifest.toml": manifest("ai", "3.0.0")})
    repository.git("branch", "next")
    repository.commit({"manifest.toml": manifest("ai", "4.0.0")})
    for rev, version in {first[:9]: "1.0.0", "v2": "2.0.0", "next": "3.0.0"}.items():
        use(game, f"{{ name = 'ai', git = '{repository.path.as_uri()}', rev = '{rev}' }}")
        game.holm("install")
        assert versions_in(game) == {"ai": version}


def test_the_packages_of_one_repository_move_together(game, repository):
    repository.commit(
        {
            "packages/ai/manifest.toml": manifest("ai", "1.0.0", geo="{ path = '../geo' }"),
            "packages/geo/manifest.toml": manifest("geo", "1.0.0"),
        }
    )
    use(game, "{ name = 'ai', git = '../dépôt 1' }")
    game.holm("install")
    second = repository.commit({"packages/geo/manifest.toml": manifest("geo", "1.1.0")})
    game.holm("update", "geo")
    assert [lock_of(game)[name]["commit"] for name in ["ai", "geo"]] == [second, second]


def test_a_repository_wins_over_a_name_however_late_it_is_met(game, repository):
    repository.commit({"manifest.toml": manifest("ai", "1.0.0")})
    register(game, "ai", "2.0.0")
    register(game, "zoo", "1.0.0", ai=f"{{ git = '{repository.path}' }}")
    game.configure(plugins=["ai", "zoo"])
    game.holm("install")
    assert lock_of(game)["ai"]["source"] == "git"
    game.holm("install", "--locked")


def test_the_users_git_settings_and_hooks_change_nothing(game, repository):
    repository.commit({"manifest.toml": manifest("ai", "1.0.0")})
    use(game, "{ name = 'ai', git = '../dépôt 1' }")
    game.holm("install")
    shutil.rmtree(game.path / "build")
    own = Repository(game, "own")
    head = own.commit({"file": "text"})
    settings = game.write("../gitconfig", "[core]\nautocrlf = true")
    hook = {"GIT_CONFIG_GLOBAL": str(settings), "GIT_DIR": str(own.path / ".git")}
    game.holm("install", "--locked", env=hook)
    assert own.git("rev-parse", "HEAD") == head


def test_an_edited_checkout_and_a_lost_commit_are_errors(game, repository):
    commit = repository.commit({"manifest.toml": manifest("ai", "1.0.0")})
    use(game, "{ name = 'ai', git = '../dépôt 1' }")
    game.holm("install")
    game.write(f"build/git/{commit}/extra.txt", "")
    assert "has changed: its hash is" in game.holm("install", status=1).errors

    shutil.rmtree(game.path / "build/git")
    shutil.rmtree(repository.path)
    Repository(game, repository.name).commit({"manifest.toml": manifest("ai", "1.0.1")})
    assert f"has lost the commit {commit}" in game.holm("install", status=1).errors
    game.holm("update")
    assert versions_in(game) == {"ai": "1.0.1"}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("{ name = 'ai', git = '../nowhere' }", 'cannot fetch "../nowhere"'),
        ("{ name = 'ai', git = '../dépôt 1', rev = 'v9' }", 'no branch, tag or commit "v9"'),
        ("{ name = 'mobs', git = '../dépôt 1' }", 'no package "mobs" in ../dépôt 1'),
        ("{ name = 'ai', git = '../dépôt 1', version = '2' }", 'which is not in "2"'),
        ("{ name = 'ai', git = '--bare' }", '"git" cannot be "--bare"'),
        ("{ name = 'ai', git = '../dépôt 1', rev = '--all' }", '"rev" cannot be "--all"'),
        ("{ name = 'ai', rev = 'main' }", '"rev" is set but "git" is not'),
        ("{ name = '../ai', git = '../dépôt 1' }", "is not a package name"),
        ("{ git = '../dépôt 1' }", "the entry has no name"),
    ],
)
def test_a_wrong_entry_names_its_line_and_cause(game, repository, table, cause):
    repository.commit({"manifest.toml": manifest("ai", "1.0.0")})
    use(game, table)
    errors = game.holm("install", status=1).errors
    assert any(line.startswith("game.toml:2: ") and cause in line for line in errors.splitlines())
    assert not (game.path / "holm.lock").exists()


def test_one_package_from_two_sources_shows_both_chains(game, repository):
    repository.commit({"manifest.toml": manifest("ai", "1.0.0")})
    wish = "{ git = '../../../dépôt 1', rev = 'main' }"
    game.write("plugins/kit/manifest.toml", manifest("kit", "1.0.0", ai=wish))
    use(game, "{ name = 'ai', git = '../dépôt 1' }", "kit")
    errors = game.holm("install", status=1).errors
    assert "test -> ai * from ../dépôt 1\n" in errors
    assert "test -> kit 1.0.0 -> ai * from ../dépôt 1 at main\n" in errors


def test_a_path_cannot_leave_its_repository(game, repository):
    game.add_package("geo")
    escape = "{ path = '../../../plugins/geo' }"
    repository.commit({"manifest.toml": manifest("ai", "1.0.0", geo=escape)})
    use(game, "{ name = 'ai', git = '../dépôt 1' }")
    assert "is outside the repository" in game.holm("install", status=1).errors


def add_submodule(repository, address, folder):
    repository.git("-c", "protocol.file.allow=always", "submodule", "add", address, folder)
    return repository.commit({})


def commit_to_lfs(repository, files):
    repository.git("lfs", "install", "--local")
    repository.git("lfs", "track", "*.bin")
    commit = repository.commit(files)
    assert all("git-lfs" in repository.git("show", f"HEAD:{file}") for file in files)
    return commit


@pytest.mark.parametrize("address", ["../dépôt 1", "file://{}"])
def test_lfs_files_and_local_submodules_arrive_whatever_the_users_settings(
    game, repository, address
):
    art, sounds = Repository(game, "art"), Repository(game, "sounds")
    commit_to_lfs(sounds, {"roar.bin": "a roar"})
    art.commit({"notes.txt": "notes"})
    add_submodule(art, sounds.path, "sounds")
    repository.commit({"manifest.toml": manifest("ai", "1.0.0")})
    commit_to_lfs(repository, {"assets/orc.bin": "an orc"})
    commit = add_submodule(repository, "../art", "assets/the art")
    use(game, f"{{ name = 'ai', git = '{address.format(repository.path)}' }}")

    hooks = game.path.parent / "hooks"
    settings = game.write("../gitconfig", f"[lfs]\nfetchexclude = *\n[core]\nhooksPath = {hooks}")
    game.holm("install", env={"GIT_CONFIG_GLOBAL": str(settings), "GIT_LFS_SKIP_SMUDGE": "1"})
    assert game.read(f"build/git/{commit}/assets/orc.bin") == "an orc"
    assert game.read(f"build/git/{commit}/assets/the art/sounds/roar.bin") == "a roar"
    assert not hooks.exists()


def test_lfs_files_that_cannot_be_had_install_nothing(game, repository, tmp_path):
    repository.commit({"manifest.toml": manifest("ai", "1.0.0")})
    commit_to_lfs(repository, {"orc.bin": "an orc"})
    use(game, "{ name = 'ai', git = '../dépôt 1' }")
    (tmp_path / "bin").mkdir()
    for program in ["env", "git", "sh"]:
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    errors = game.holm("install", status=1, env={"PATH": str(tmp_path / "bin")}).errors
    assert "keeps files in Git LFS; install git-lfs" in errors

    shutil.rmtree(repository.path / ".git/lfs/objects")
    assert "orc.bin" in game.holm("install", status=1).errors
    assert not (game.path / "build/git").exists()


def test_a_remote_repository_gets_no_local_submodule_even_inside_a_local_one(game, repository):
    # In place of ssh, this runs git's command here.
    ssh = game.write("../ssh", '#!/bin/sh\nfor last; do :; done\nexec sh -c "$last"\n')
    ssh.chmod(0o755)
    game.environment |= {"GIT_SSH": str(ssh), "GIT_SSH_VARIANT": "simple"}
    private, remote = Repository(game, "private"), Repository(game, "remote")
    private.commit({"diary.txt": "mine"})
    remote.commit({"manifest.toml": manifest("ai", "1.0.0")})
    add_submodule(remote, private.path, "private")
    address = f"host.invalid:{remote.path}"
    add_submodule(repository, remote.path, "ai")
    repository.git("config", "--file=.gitmodules", "submodule.ai.url", address)
    repository.commit({})
    for source in [address, repository.path]:
        use(game, f"{{ name = 'ai', git = '{source}' }}")
        assert "transport 'file' not allowed" in game.holm("install", status=1).errors
