"""What `holm install` builds and links, also when it is interrupted or has company."""

import os
import signal

import pytest

from fixtures.games import HOLM
from fixtures.package_sources import register, versions_in

# Says that it has begun, and goes on when the test lets it. A test that fails removes the game.
GATED = """
    touch "$GAME/$1.began"
    while [ -d "$GAME" ] && [ -e "$GAME/gate" ]; do sleep 0.02; done
    echo built >> "$GAME/$1.count"
"""


@pytest.fixture
def program(built_game):
    """A plugin that does nothing, under any name."""

    def fill(game):
        game.configure()
        game.add_package("idle", {"idle.cpp": "#include <holm/holm.hpp>\nHOLM_PLUGIN(plugin) {}"})

    return built_game("idle", fill).path / "build/installed/idle/idle"


def add_gated(game, name, program, version="1.0.0", deps=()):
    settings = f"version = '{version}'\nbuild = ['sh', 'make.sh', '{name}']\nrun = ['{program}']"
    game.add_package(name, {"make.sh": GATED}, settings, deps)
    game.environment["GAME"] = str(game.path)


def links_in(game):
    return {link.name: link.resolve(strict=True) for link in game.path.glob("build/installed/*")}


@pytest.mark.skipif(os.cpu_count() < 2, reason="one processor builds one package at a time")
def test_packages_are_built_side_by_side_and_after_their_dependencies(game, program):
    add_gated(game, "left", program)
    add_gated(game, "right", program)
    add_gated(game, "top", program, deps=["left", "right"])
    game.configure()
    gate = game.write("gate", "")
    install = game.spawn("install")
    install.wait_until(lambda: len(list(game.path.glob("*.began"))) == 2)
    assert sorted(install.errors.splitlines()) == ["Building left", "Building right"]
    gate.unlink()
    assert install.wait().errors.endswith("s (4 of 4 packages ready)\n")

    packages = game.holm("install", "--json").json()["packages"]
    assert not any(package["built"] for package in packages.values())
    assert {name: str(path.parent) for name, path in links_in(game).items()} == {
        name: packages[name]["folder"] for name in ["left", "right", "top"]
    }
    game.configure(plugins=["left"])
    game.holm("install")
    assert list(links_in(game)) == ["left"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, "failure"])
def test_an_interrupted_install_leaves_the_last_good_state(game, program, how):
    add_gated(game, "base", program)
    add_gated(game, "top", program, deps=["base"])
    game.configure()
    game.holm("install")
    good = game.read("holm.lock"), links_in(game)

    game.add_package("base", {"make.sh": "true"}, f"version = '2.0.0'\nrun = ['{program}']")
    game.write("plugins/top/make.sh", GATED + ("false" if how == "failure" else "true"))
    (game.path / "top.began").unlink()
    gate = game.write("gate", "")
    install = game.spawn("install")
    install.wait_until((game.path / "top.began").exists)
    if how == "failure":
        gate.unlink()
        install.wait(1)
    else:
        os.killpg(install.process.pid, how)
        install.wait(-how)
        gate.unlink()
    assert (game.read("holm.lock"), links_in(game)) == good

    game.write("plugins/top/make.sh", "true")
    assert "Building base" not in game.holm("install").errors
    assert versions_in(game) == {"base": "2.0.0", "top": "1.0.0"}
    assert not list(game.path.glob("build/staging/*"))


def test_installs_at_once_take_turns(game, program):
    add_gated(game, "slow", program)
    game.configure()
    gate = game.write("gate", "")
    first = game.spawn("install")
    first.wait_until((game.path / "slow.began").exists)
    others = [game.spawn(command) for command in ["install", "update", "build"]]
    for other in others:
        other.wait_for_text("Waiting for another build of this game")
    gate.unlink()
    for each in [first, *others]:
        each.wait()
    assert game.read("slow.count") == "built\n"
    assert list(links_in(game)) == ["slow"]
    game.holm("install", "--locked")


def test_adds_at_once_leave_whole_copies(game):
    for number in range(6):
        game.write(f"../sources/{number}/manifest.toml", "name = 'same'")
        for file in range(20):
            game.write(f"../sources/{number}/{file}.txt", str(number))
    for each in [
        game.spawn("add", "--replace", game.path / f"../sources/{number}") for number in range(6)
    ]:
        each.wait()
    copies = [file.read_text() for file in game.path.parent.glob("data/holm/registry/*/*/*.txt")]
    assert (len(copies), len(set(copies))) == (20, 1)


def test_a_dependent_gets_exported_headers_and_a_library(game):
    def register_maths(version, factor):
        header = f"int twice(int number);\nconstexpr int kFactor = {factor};"
        library = '#include "twice.hpp"\nint twice(int number) { return 2 * number; }'
        files = {"exports/maths/twice.hpp": header, "exports/maths/twice.cpp": library}
        register(game, "maths", version, files)

    def plugin(sum):
        return f"""
            #include <cstdio>
            #include <holm/holm.hpp>
            #include <maths/twice.hpp>
            #include "score.hpp"
            HOLM_PLUGIN(plugin) {{ std::printf("%d\\n", {sum}); }}
        """

    register_maths("1.0.0", 10)
    rules = {
        "exports/score.hpp": "int score();",
        "exports/score.cpp": "#include <maths/twice.hpp>\nint score() { return twice(3); }",
    }
    game.add_package("rules", rules, deps=["maths"])
    game.add_package("top", {"top.cpp": plugin("score() + kFactor")}, deps=["rules"])
    game.configure()
    assert game.holm("run", "--ticks", 1).output == "[top] 16\n"

    game.replace("plugins/rules/exports/score.cpp", "twice(3)", "twice(4)")
    result = game.holm("run", "--ticks", 1)
    assert result.output == "[top] 18\n"
    assert "Building maths" not in result.errors

    register_maths("1.1.0", 20)
    game.holm("update")
    assert game.holm("run", "--ticks", 1).output == "[top] 28\n"


def test_a_build_command_inherits_no_open_file(game):
    game.configure()
    script = "test -e /proc/self/fd/7 && echo inherited || echo closed; exit 1"
    game.add_package("probe", manifest=f'build = ["sh", "-c", "{script}"]\nrun = ["./none"]')
    build = game.launch("sh", "-c", f"exec '{HOLM}' build 7>held", cwd=game.path)
    assert "closed" in build.wait(1).errors.splitlines()


def test_the_order_of_plugins_rebuilds_nothing(game):
    for name in ["left", "right"]:
        files = {
            "plugin.py": f"import holm\n@holm.component\nclass {name.title()}:\n    x: holm.f32",
            f"exports/{name}.py": "",
            f"schemas/{name}.schema.json": '{"properties": {"x": {"type": "number"}}}',
        }
        game.add_package(name, files)
    game.add_package("both", {"plugin.py": "import holm"}, deps=["left", "right"])
    plugins = ["left", "right", "both", "assets", "transform", "input", "renderer"]
    game.configure(plugins=plugins)
    before = game.holm("install", "--json").json()["packages"]
    game.configure(plugins=["right", "input", "transform", "assets", "renderer", "left", "both"])
    after = game.holm("install", "--json").json()["packages"]
    assert {name: each["folder"] for name, each in after.items()} == {
        name: each["folder"] for name, each in before.items()
    }
