"""Levels as Blender really writes them. `./dev test blender` runs it; CI has no Blender."""

import json
import math
import subprocess
from pathlib import Path

import pytest
from pytest import approx

from fixtures.games import scratch_game


@pytest.fixture(scope="module")
def game():
    with scratch_game() as game:
        (game.path / "assets").mkdir()
        script = ["--python-exit-code", "1", "--python", Path(__file__).with_name("level.py")]
        command = ["blender", "--background", "--factory-startup", *script]
        subprocess.run([*command, "--", game.path / "assets"], check=True)
        yield game


@pytest.mark.parametrize("name", ["level.glb", "a+b c.gltf", "unitless.glb"])
def test_a_level_plays_as_it_was_built(game, name):
    game.configure(entities=[{"prefab": name}], plugins=["renderer", "physics"])
    assert "warning" not in game.holm("check").output
    game.play(180, "--headless")
    entities = json.loads(game.read("dump.json"))["entities"]
    children = [each for each in entities if "parent" in each]
    nodes = {each["components"]["transform.Name"]["text"]: each for each in children}

    def value(node, component, field):
        return nodes[node]["components"][component][field]

    assert value("Crate", "transform.Global", "position") == approx([3, 2, -2], abs=0.02)
    assert value("Crate", "transform.Global", "rotation") == approx([0, 30, 0], abs=0.5)
    assert value("Crate", "physics.Body", "mass") == 7
    assert value("Crate", "renderer.Mesh", "casts_shadow") is False
    assert value("Rope", "physics.Joint", "a") == nodes["Böll"]["id"]
    assert "physics.Body" in nodes["Böll"]["components"]
    assert value("Sun", "renderer.Sun", "intensity") == approx(1)
    assert value("Spot", "renderer.SpotLight", "intensity") == approx(1000 / (4 * math.pi**2))
    assert value("Spot", "transform.Global", "rotation")[0] == approx(-90, abs=0.1)
    assert value("Camera", "transform.Global", "rotation") == approx([-20, 0, 0], abs=0.1)
