"""The files that docs/games.md shows, in games that are made of them."""

import pytest

from fixtures.games import LENIENT_FAULTS, ROOT
from fixtures.snippets import snippets

GREETER = (ROOT / "tests/install/user/plugin.cpp").read_text()

COMBAT = """
    import holm

    @holm.system()
    def regenerate(ctx):
        pass
"""

MOTION = """
    import holm

    @holm.resource
    class Gravity:
        y: holm.f32 = 0.0

    @holm.component
    class Position:
        x: holm.f32 = 0.0

    @holm.component
    class Velocity:
        x: holm.f32 = 0.0
        y: holm.f32 = 0.0

    @holm.component
    class Camera:
        target: holm.Entity = holm.Entity(0)

    @holm.component
    class Health:
        now: holm.i32 = 0
        most: holm.i32 = 0

    @holm.component
    class Grip:
        owner: holm.Entity = holm.Entity(0)

    @holm.component
    class Crown:
        pass
"""

MAKEFILE = (
    "plugin: terrain.cpp\n"
    '\tCPATH="$$HOLM_INCLUDE_PATH" $(CXX) -std=c++20 -o $@ $< "$$HOLM_SDK_LIBRARY"'
    ' -Wl,-rpath,"$$(dirname "$$HOLM_SDK_LIBRARY")"\n'
)


def test_the_settings_manifests_and_stages_fit_together(game):
    settings, bounce, kit, stages = snippets("game-settings")
    game.write("game.toml", settings + stages + LENIENT_FAULTS)
    game.write("scenes/start.json", "{}")
    game.write("plugins/bounce/manifest.toml", bounce)
    game.write("plugins/moon-platformer/manifest.toml", kit)
    game.write("lib/shapes/manifest.toml", 'name = "shapes"')
    game.add_package("motion", manifest='version = "1.2.0"')
    game.add_package("combat", {"plugin.py": COMBAT})

    plan = game.holm("plan", "--json").json()
    packages = {package["name"] for package in plan["packages"]}
    assert {"physics", "player", "shapes"} <= packages and "net" not in packages
    assert "combat loot" in " ".join(plan["stages"]["fixed"])
    assert "hud render" in " ".join(plan["stages"]["frame"])
    [regenerate] = [one for one in plan["systems"] if one["name"] == "combat.regenerate"]
    assert regenerate["disabled"]


@pytest.mark.parametrize("way", ["cmake", "make", "wrapper"])
def test_each_way_to_build_a_package_gives_a_plugin(game, way):
    cmake, make, wrapper = snippets("package-builds")
    files, manifest = {
        "cmake": ({"CMakeLists.txt": cmake}, ""),
        "make": ({"Makefile": MAKEFILE}, make),
        "wrapper": ({}, wrapper),
    }[way]
    game.add_package("terrain", {"terrain.cpp": GREETER, **files}, manifest)
    game.configure()
    assert "hello" in game.holm("run", "--ticks", 1).output


def test_the_scenes_and_the_prefab_are_spawned(game):
    balls, orc, camp = snippets("scenes")
    game.add_package("motion", {"plugin.py": MOTION})
    game.configure(entities=[])
    game.write("scenes/start.json", balls)
    _, entities = game.play(1)
    assert len(entities) == 1002

    game.write("prefabs/orc.json", orc)
    game.write("prefabs/axe.json", '{"entities": [{"components": {"Position": {}}}]}')
    game.write("scenes/start.json", camp)
    _, entities = game.play(1)
    assert len(entities) == 21 * 2 + 1
    healths = [each["motion.Health"] for each in entities if "motion.Health" in each]
    assert healths == [{"now": 10, "most": 30}]
