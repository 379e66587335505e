"""Paths over meshes and grids, and agents on them: docs/navigation.md."""

import itertools
import json
import random

import numpy as np
import pytest
from holm import control
from pytest import approx

from fixtures.physics import CUBE, grid, places, write_model
from fixtures.scenes import at
from fixtures.snippets import snippets
from fixtures.tiled_writer import layer, noise, solid, tile_map, tile_set, write_image

MESH = {"NavMesh": {}}
FLOOR = at(y=-0.5) | {"Collider": {"size": [20, 1, 20]}}
WALL = at(y=1) | {"Collider": {"size": [1, 2, 8]}}
WEIGHTLESS = '[options.physics]\nplane = "xy"\ngravity = [0, 0, 0]'


def start(runner, *entities, plugins=("navigation",)):
    return runner.set(entities, plugins, renderer=None).start()


def path(client, start, end):
    return client.call("navigation.path", {"start": start, "end": end})


def agent(start, end, **fields):
    return at(*start) | {"Agent": fields, "Destination": {"position": end}}


def states(runner):
    return [each["state"] for each in runner.values("Agent")]


def test_the_manuals_guard_and_path(runner):
    [scene], [code] = snippets("navigation-scene"), snippets("navigation-path")
    runner.game.add_package("ruler", {"plugin.py": code}, deps=["navigation"])
    client = start(runner, *json.loads(scene)["entities"], plugins=["plugins/*"])
    client.events("Arrived")
    client.step(270)
    assert places(runner, "Agent")[0] == approx([5, 0, 0], abs=0.15)
    assert client.events("Arrived")["reached"].tolist() == [True]
    assert runner.values("Character")[0]["velocity"] == approx([0, 0, 0], abs=0.01)
    assert set(runner.close().splitlines()) == {"[ruler] 14 m"}


def test_paths_go_around_each_fixed_shape_and_follow_its_changes(runner):
    write_model(runner.game, "cube.glb", CUBE)
    client = start(runner, MESH, FLOOR, at(y=1, scale=4) | {"Collider": {}})
    thing = client.query("Collider").entities[1]
    shapes = [{"shape": name} for name in ("cube", "sphere", "cylinder", "capsule")]
    shapes += [{"shape": name, "model": "cube.glb"} for name in ("mesh", "hull")]
    shapes += [{"shape": "hull", "model": "", "points": CUBE[0]}]
    for shape in shapes:
        client.set(thing, "Collider", shape)
        client.step(16)
        found = path(client, [-6, 0, 0], [6, 0, 0])
        points = np.array(found["points"])
        assert found["complete"] and points[[0, -1], 0] == approx([-6, 6])
        assert 2.1 < np.abs(points[:, 2]).max() < 2.9, shape
        assert points[:, 1] == approx(0, abs=0.11)
    for fields in ({"trigger": True}, {"trigger": False, "layers": 0}):
        client.set(thing, "Collider", fields)
        client.step(16)
        assert path(client, [-6, 0, 0], [6, 0, 0])["length"] == approx(12)

    outside = path(client, [0, 0, 0], [5000, 0, 0])
    assert not outside["complete"] and 9 < outside["points"][-1][0] < 10
    with pytest.raises(control.GameError, match="must be finite"):
        path(client, [float("nan"), 0, 0], [0, 0, 0])


def test_an_agent_climbs_a_ramp_to_the_floor_above_and_waits_at_a_gap(runner):
    deck = at(-5, 2.9) | {"Collider": {"size": [6, 0.2, 6]}}
    hill = {"shape": "height_field", "heights": [3, 0, 3, 0], "size": [6, 1, 3]}
    goal = [-5, 3, 0]
    client = start(runner, MESH, FLOOR, deck, at(4) | {"Collider": hill}, agent([-5, 0, 0], goal))
    client.events("Arrived")
    client.step(500)
    assert states(runner) == ["blocked"]
    client.set(client.query("Collider").entities[2], "Transform", {"position": [1, 0, 0]})
    client.step(500)
    assert places(runner, "Agent")[0] == approx(goal, abs=0.15)
    assert client.events("Arrived")["reached"].tolist() == [False, True]


def test_a_model_is_an_area_and_faults_are_named(runner):
    write_model(runner.game, "level.glb", grid(10))
    areas = [
        at(100, 5) | {"NavMesh": {"model": "level.glb"}},
        {"NavMesh": {"cell_size": 0}},
        {"NavMesh": {"cell_size": 0.01}},
        {"NavGrid": {}},
    ]
    prey = at(103, 5, 3) | {"Name": {}}
    client = start(runner, *areas, FLOOR, prey, at(97, 5, 3) | {"Agent": {}, "Destination": {}})
    [hunter], [prey] = client.query("Agent").entities, client.query("Name").entities
    area = client.query("NavMesh", "Transform").entities[0]
    client.set(hunter, "Agent", {"area": area})
    client.set(hunter, "Destination", {"entity": prey, "distance": 1})
    client.step(150)
    assert places(runner, "Agent")[0] == approx([102, 5, 3], abs=0.06)
    assert client.query("Transform", "Agent")["Transform"]["rotation"][0] == approx(
        [0, -90, 0], abs=0.1
    )
    client.set(prey, "Transform", {"position": [102, 5, -3]})
    client.step(150)
    assert places(runner, "Agent")[0] == approx([102, 5, -2], abs=0.06)

    client.set(area, "NavMesh", {"model": "levle.glb"})
    client.step(16)
    assert states(runner) == ["idle"]
    output = runner.close()
    for cause in ("from 0.01 to", "20 by 1 by 20 m", "set columns", 'did you mean "level.glb"'):
        assert output.count(cause) == 1


def write_ring(runner, count, *more, plugins=("navigation",), **components):
    angles = np.arange(count) * 2 * np.pi / count
    ring = np.stack([6 * np.cos(angles), 0 * angles, 6 * np.sin(angles)], axis=1)
    agents = [agent(place.tolist(), (-place).tolist()) | components for place in ring]
    runner.set([MESH, FLOOR, *agents, *more], plugins, renderer=None)
    return -ring


@pytest.mark.parametrize("components", [{}, {"Character": {}}], ids=["plain", "characters"])
def test_agents_that_cross_keep_apart_and_all_arrive(runner, components):
    goals = write_ring(runner, 10, **components)
    client = runner.start()
    for _ in range(120):
        client.step(6)
        pairs = itertools.combinations(places(runner, "Agent"), 2)
        assert min(np.linalg.norm(a - b) for a, b in pairs) > 0.65
    assert states(runner) == ["arrived"] * 10
    assert places(runner, "Agent") == approx(goals, abs=0.3)


def test_kills_a_swap_and_a_save_change_nothing(runner):
    code = "import holm\n\n@holm.component\nclass Mark:\n    pass\n"
    runner.game.add_package("marks", {"plugin.py": code}, deps=["navigation"])
    guard = agent([-8, 0, 1], [8, 0, 0]) | {"Character": {}}
    write_ring(runner, 12, WALL, guard, plugins=["plugins/*"])
    client = runner.start()
    client.step(200)
    calm = client.status().hash
    assert "walking" in states(runner)

    client.reset()
    for _ in range(5):
        client.step(23)
        runner.kill("navigation")
    client.save(save := runner.game.path / "half.save")
    client = runner.start("--headless", "--paused", "--watch", "--load", save)
    client.step(40)
    runner.game.replace("plugins/marks/plugin.py", "import holm", "import holm  # Again.")
    runner.wait_until(lambda: runner.running.plugin("marks")["swaps"] == 1)
    client.step(45)
    assert client.status().hash == calm
    client.load(save)
    client.step(85)
    assert client.status().hash == calm


def start_maze(runner, rows, *entities):
    write_image(runner.game, "sheet.png", noise(64, 32))
    tiles = tile_set("sheet.png", solid(0), firstgid=1)
    text = tile_map(len(rows[0]), len(rows), tiles, layer("walls", rows))
    runner.game.write("assets/maze.tmx", text)
    maze = at() | {"Tilemap": {"file": "maze.tmx"}, "NavGrid": {}}
    return runner.set([maze, *entities], ["navigation", "tilemap"], WEIGHTLESS).start()


def centre(column, row):
    return [column + 0.5, -row - 0.5, 0]


def test_paths_in_a_random_map_are_complete_short_and_clear(runner):
    rng = random.Random(3)
    rows = [[int(rng.random() < 0.35) for _ in range(24)] for _ in range(24)]
    free = [(x, y) for y in range(24) for x in range(24) if not rows[y][x]]
    client = start_maze(runner, rows)
    client.step()
    outcomes = set()
    for _ in range(60):
        first, last = rng.sample(free, 2)
        steps, queue = {first: 0}, [first]
        for x, y in queue:
            for other in {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & {*free} - {*steps}:
                steps[other] = steps[x, y] + 1
                queue.append(other)
        found = path(client, centre(*first), centre(*last))
        outcomes.add(found["complete"])
        assert found["complete"] == (last in steps)
        assert found["length"] <= steps.get(last, 1000) + 0.001
        for a, b in itertools.pairwise(np.array(found["points"])):
            assert not any(rows[int(-y)][int(x)] for x, y, _ in np.linspace(a, b, 100))
    assert outcomes == {True, False}


def test_agents_squeeze_past_each_other_in_a_passage(runner):
    ends = [centre(0, 0), centre(9, 0)]
    client = start_maze(runner, [[0] * 10], agent(*ends), agent(*ends[::-1]))
    client.step(600)
    assert places(runner, "Agent") == approx(np.array(ends[::-1]), abs=0.15)


def test_agents_cross_a_tile_map_once_a_wall_is_dug_away(runner):
    rows = [
        [int(c == "#") for c in row] for row in ["..#...#.", ".##.#.#.", "....#.#.", "....#.#."]
    ]
    small = {"Character": {"radius": 0.3, "height": 0.6}}
    client = start_maze(
        runner,
        rows,
        agent(centre(0, 0), centre(7, 3), radius=0.3, speed=4),
        agent(centre(3, 3), centre(7, 1), radius=0.3, speed=4) | small,
    )
    client.step(60)
    client.call("tilemap.set", {"tiles": [{"column": 6, "row": 2, "tile": 0}]})
    client.step(400)
    assert states(runner) == ["arrived"] * 2
    feet = np.array([centre(7, 3), centre(7, 1)]) - [[0, 0, 0], [0, 0.3, 0]]
    assert places(runner, "Agent") == approx(feet, abs=0.2)
