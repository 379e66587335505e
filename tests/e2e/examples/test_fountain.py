"""examples/fountain speaks the protocol with no SDK."""

import json
import os
import signal

import numpy as np
import pytest
from google.protobuf import text_format
from holm.v1 import game_pb2, types_pb2

from fixtures.snippets import snippets

TICKS = 300


@pytest.fixture
def fountain(built_game):
    def fill(game):
        game.copy("examples/fountain")
        game.configure()

    return built_game("fountain", fill)


def test_the_type_on_the_protocols_page_is_the_one_that_it_declares(fountain):
    [shown] = snippets("protocol-type")
    [stored] = fountain.path.glob("build/packages/fountain/*/declarations.pb")
    declared = game_pb2.Declarations.FromString(stored.read_bytes()).types
    assert text_format.Parse(shown, types_pb2.Type()) in declared


def test_a_drop_from_a_scene_has_the_default_and_falls(fountain):
    fountain.configure(entities=[{"components": {"Drop": {"height": 1000}}}])
    status, entities = fountain.play(TICKS)

    height, speed, dt = np.float32(1000), np.float32(5), np.float32(1 / 60)
    for _ in range(TICKS):
        speed -= np.float32(10) * dt
        height += speed * dt
    drop = entities[0]["fountain.Drop"]
    assert (np.float32(drop["height"]), np.float32(drop["speed"])) == (height, speed)
    assert status["plugins"]["fountain"]["language"] == "Go"


def test_every_drop_is_in_the_air_or_in_the_basin(fountain):
    result = fountain.holm("run", "--ticks", TICKS, "--dump", fountain.path / "dump.json")
    assert "[fountain] drop 200 lands at" in result.output

    world = json.loads(fountain.read("dump.json"))
    basin = world["resources"]["fountain.Basin"]
    drops = {entity["id"]: entity["components"]["fountain.Drop"] for entity in world["entities"]}
    assert basin["drops"] + len(drops) == TICKS
    assert basin["sign"] == f"{basin['drops']} drops so far"
    # It has flown for one tick, from a speed of 4 to 6, in a slot that another has left.
    newest = drops[basin["newest"]]
    assert newest["height"] == pytest.approx(newest["speed"] / 60)
    assert 3.8 < newest["speed"] < 5.9
    assert not basin["newest"].endswith("v1")


def test_a_kill_changes_nothing(fountain):
    fountain.configure(entities=[{"count": 1000, "components": {"Drop": {"height": 3}}}])
    calm, _ = fountain.play(TICKS)

    running = fountain.start("--paused")
    running.holm("step", TICKS // 2)
    os.kill(running.plugin("fountain")["pid"], signal.SIGKILL)
    running.holm("step", TICKS // 2)
    status = running.status()
    assert (status["plugins"]["fountain"]["restarts"], status["hash"]) == (1, calm["hash"])
    running.stop()
