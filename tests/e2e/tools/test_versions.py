"""The registry, holm.lock, `update` and `tree`. These packages have no code to build."""

import shutil

import pytest

from fixtures.games import ROOT
from fixtures.package_sources import lock_of, manifest, register, versions_in


def test_a_version_stays_locked_until_an_update_or_a_new_range(game):
    for version in ["1.2.0", "1.10.0", "2.0.0", "2.1.0-rc.1"]:
        register(game, "pulleys", version)
    shutil.rmtree(game.path / "../sources")
    game.configure(plugins=["pulleys@^1.2"])
    assert "Adding pulleys 1.10.0 (registry)" in game.holm("install").errors

    register(game, "pulleys", "1.11.0")
    game.holm("install", "--locked")
    game.holm("run", "--ticks", 1)
    assert versions_in(game) == {"pulleys": "1.10.0"}

    planned = game.holm("update", "--dry-run", "--json").json()["changes"]["pulleys"]
    assert (planned["from"]["version"], planned["to"]["version"]) == ("1.10.0", "1.11.0")
    assert versions_in(game) == {"pulleys": "1.10.0"}
    updating = "Updating pulleys 1.10.0 (registry) -> 1.11.0 (registry)\n"
    assert game.holm("update").output == updating
    assert game.holm("update").output == "holm.lock is up to date\n"

    game.configure(plugins=["pulleys"])
    game.holm("update")
    assert versions_in(game) == {"pulleys": "2.0.0"}
    game.configure(plugins=["pulleys@~1.2"])
    game.holm("build")
    assert versions_in(game) == {"pulleys": "1.2.0"}


def test_an_update_of_one_package_moves_only_what_it_must(game):
    register(game, "shapes", "1.0.0")
    register(game, "abacus", "1.0.0", shapes="1")
    register(game, "pulleys", "1.0.0", shapes="1")
    game.configure(plugins=["abacus", "pulleys"])
    game.holm("install")
    register(game, "shapes", "1.5.0")
    register(game, "abacus", "1.1.0", shapes="1")
    register(game, "pulleys", "1.1.0", shapes="1.5")

    game.holm("update", "abacus")
    assert versions_in(game) == {"abacus": "1.1.0", "pulleys": "1.0.0", "shapes": "1.0.0"}
    game.holm("update", "pulleys")
    assert versions_in(game) == {"abacus": "1.1.0", "pulleys": "1.1.0", "shapes": "1.5.0"}
    assert 'did you mean "abacus"?' in game.holm("update", "abcus", status=1).errors


def test_a_new_package_takes_a_version_that_suits_the_lock(game):
    register(game, "shapes", "1.0.0")
    game.configure(plugins=["shapes"])
    game.holm("install")
    register(game, "shapes", "2.0.0")
    register(game, "ai", "1.0.0", shapes="1")
    register(game, "ai", "2.0.0", shapes="2")
    game.configure(plugins=["ai", "shapes"])
    game.holm("install")
    assert versions_in(game) == {"ai": "1.0.0", "shapes": "1.0.0"}


def test_a_conflict_shows_both_chains(game):
    register(game, "pulleys", "1.4.0")
    register(game, "pulleys", "2.0.0")
    register(game, "ragdoll", "3.1.0", pulleys="^2")
    game.write("plugins/ai/manifest.toml", manifest("ai", "0.1.0", pulleys="^1.2"))
    game.write("plugins/mobs/manifest.toml", manifest("mobs", "0.2.0", ragdoll="*"))
    game.configure()
    cause, first, second = game.holm("install", status=1).errors.splitlines()
    assert 'no version of "pulleys" fits all that need it (there are 2.0.0, 1.4.0)' in cause
    assert first == "  plugins/ai/manifest.toml:4: test -> ai 0.1.0 -> pulleys ^1.2"
    assert second.endswith("manifest.toml:4: test -> mobs 0.2.0 -> ragdoll 3.1.0 -> pulleys ^2")
    assert not (game.path / "holm.lock").exists()

    register(game, "ragdoll", "3.0.0", pulleys="^1")
    game.holm("install")
    assert versions_in(game)["ragdoll"] == "3.0.0"


def test_a_cycle_through_the_registry_is_named(game):
    register(game, "egg", "1.0.0", hen="*")
    register(game, "hen", "1.0.0", egg="*")
    game.configure(plugins=["egg"])
    assert "a cycle of dependencies, egg -> hen -> egg" in game.holm("install", status=1).errors


@pytest.mark.parametrize("command", ["install", "build", "plan", "tree", "run"])
def test_locked_refuses_a_lock_that_is_missing_or_no_longer_fits(game, command):
    game.add_package("ai")
    game.configure()
    assert "has no holm.lock" in game.holm(command, "--locked", status=1).errors
    game.holm("install")
    before = game.read("holm.lock")
    game.add_package("mobs")
    errors = game.holm(command, "--locked", status=1).errors
    assert "holm.lock no longer fits" in errors
    assert "Adding mobs 0.0.0 (path)" in errors
    assert game.read("holm.lock") == before


def test_the_lock_suits_another_machine_and_ignores_local_edits(game, make_game):
    register(game, "pulleys", "1.0.0", {"data/b.txt": "two", "a.txt": "one"})
    game.write("../far/manifest.toml", manifest("far", "0.3.0", pulleys="1"))
    game.configure(plugins=[str(game.path.parent / "far")])
    game.holm("install")
    assert str(game.path.parent) not in game.read("holm.lock")
    assert lock_of(game)["far"] == {"version": "0.3.0", "source": "path"}
    # Locks that users have committed depend on this very hash.
    assert lock_of(game)["pulleys"]["hash"] == "xxh128:44977af9b21af13499472c297e45d313"

    game.write("../far/notes.txt", "edited all day")
    as_windows_saves_it = "\ufeff" + game.read("holm.lock").replace("\n", "\r\n")
    (game.path / "holm.lock").write_bytes(as_windows_saves_it.encode())
    game.holm("install", "--locked")
    game.holm("install")
    assert (game.path / "holm.lock").read_bytes() == as_windows_saves_it.encode()


def test_a_registered_version_keeps_its_content_and_nothing_else_is_added(game):
    register(game, "pulleys", "1.0.0", {"gravity.txt": "9.8"})
    game.configure(plugins=["pulleys"])
    game.holm("install")
    game.write("../sources/pulleys/gravity.txt", "1.6")
    crane = manifest("crane", "1.0.0", pulleys="{ path = '../pulleys' }")
    errors = game.holm("add", game.write("../sources/crane/manifest.toml", crane), status=1).errors
    assert '"pulleys" 1.0.0 is in your registry with other content' in errors
    assert not (game.path / "../data/holm/registry/crane").exists()
    game.holm("install", "--locked")


def test_a_changed_hash_is_refused_until_it_is_locked_anew(game):
    register(game, "pulleys", "1.0.0", {"gravity.txt": "9.8"})
    game.configure(plugins=["pulleys"])
    game.holm("install")
    before = game.read("holm.lock")
    assert "already" in register(game, "pulleys", "1.0.0").output
    replaced = register(game, "pulleys", "1.0.0", {"gravity.txt": "1.6"}, flags=["--replace"])
    assert "replaced" in replaced.output

    errors = game.holm("run", "--ticks", 1, status=1).errors
    assert errors.startswith("holm.lock:")
    assert 'the content of "pulleys" 1.0.0' in errors
    assert "`holm update pulleys`" in errors
    assert game.read("holm.lock") == before
    assert "its new content" in game.holm("update", "pulleys").output
    game.holm("install", "--locked")


def test_a_locked_version_that_is_not_registered_is_not_replaced(game):
    register(game, "pulleys", "1.0.0")
    register(game, "pulleys", "1.1.0")
    game.configure(plugins=["pulleys"])
    game.holm("install")
    shutil.rmtree(game.holm("tree", "--json").json()["packages"]["pulleys"]["folder"])
    assert '"pulleys" is locked at 1.1.0' in game.holm("install", status=1).errors
    game.holm("update", "pulleys")
    assert versions_in(game) == {"pulleys": "1.0.0"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[packages.core]", "<<<<<<< HEAD\n[packages.core]", "not valid TOML"),
        ("[packages.core]", '[packages."../up"]', "is not a package name"),
        ('"shipped"', '"git"\ncommit = "../../up"', "is not a commit"),
        ('"shipped"', '"registry"', 'has no "hash"'),
        ('"shipped"', '"elsewhere"', "is not a source"),
        ("format = 1", "", 'has no "format"'),
    ],
)
def test_a_damaged_lock_is_named_and_update_writes_it_anew(game, old, new, cause):
    game.configure()
    game.holm("install")
    game.replace("holm.lock", old, new)
    errors = game.holm("install", status=1).errors
    assert errors.startswith("holm.lock:")
    assert cause in errors
    game.holm("update")
    game.holm("install", "--locked")


def test_a_lock_of_a_later_format_is_left_alone(game):
    game.configure()
    game.write("holm.lock", "format = 2\nunheard_of = true")
    for command in ["install", "update"]:
        assert "a later Holm" in game.holm(command, status=1).errors
    assert game.read("holm.lock").startswith("format = 2")


@pytest.mark.parametrize("name", ["../escape", "a/b", ".hidden", "Big", "two words", "", "é"])
def test_a_name_that_is_not_plain_registers_nothing(game, name):
    game.write("sources/fine/manifest.toml", manifest("fine", "1.0.0"))
    game.write("sources/odd/manifest.toml", manifest(name, "1.0.0"))
    assert "is not a package name" in game.holm("add", game.path / "sources", status=1).errors
    assert not (game.path.parent / "data").exists()


def test_add_needs_no_game_and_brings_what_a_package_needs_by_path(game, make_game):
    outside = make_game("mes paquets, été")
    outside.write("kit/manifest.toml", manifest("kit", "1.0.0", geo="{ path = '../lib/geo' }"))
    outside.write("lib/geo/manifest.toml", manifest("geo", "0.4.0"))
    added = outside.holm("add", "kit", "--json", cwd=outside.path).json()["packages"]
    assert [(each["name"], each["effect"]) for each in added] == [
        ("kit", "added"),
        ("geo", "added"),
    ]
    shutil.rmtree(outside.path)
    game.configure(plugins=["kit"])
    game.holm("install")
    assert versions_in(game) == {"geo": "0.4.0", "kit": "1.0.0"}


def test_the_games_own_package_comes_first_and_then_a_shipped_one(game):
    register(game, "ai", "9.0.0")
    register(game, "player", "9.0.0")
    game.add_package("ai")

    def sources(*plugins):
        game.configure(plugins=plugins)
        packages = game.holm("tree", "--json").json()["packages"]
        return [packages[name.split("@")[0]]["source"] for name in plugins]

    assert sources("ai", "player") == ["path", "shipped"]
    assert sources("player@9") == ["registry"]


def test_tree_draws_each_branch_once(game):
    register(game, "shapes", "1.0.0")
    register(game, "pulleys", "1.2.0", shapes="1")
    game.add_package("ai", deps=["pulleys"])
    game.configure(plugins=["ai", "pulleys"])
    assert game.holm("tree").output.splitlines()[2:] == [
        "├── ai 0.0.0 (plugins/ai)",
        "│   └── pulleys 1.2.0 (registry)",
        "│       └── shapes 1.0.0 (registry)",
        "└── pulleys 1.2.0 (registry) (*)",
    ]
    assert game.holm("tree", "--invert", "pulleys").output.splitlines() == [
        "pulleys 1.2.0 (registry)",
        "├── test",
        "└── ai 0.0.0 (plugins/ai)",
        "    └── test",
    ]
    assert game.holm("tree", "--json").json()["packages"]["ai"]["deps"] == ["pulleys"]


@pytest.mark.parametrize(
    "example", sorted(ROOT.glob("examples/*/game.toml")), ids=lambda file: file.parent.name
)
def test_the_examples_locks_fit(make_game, example):
    make_game("arena").copy("examples/arena")  # The roundup uses its kit.
    game = make_game(example.parent.name)
    game.copy(example.parent)
    game.holm("tree", "--locked")
