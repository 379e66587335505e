"""The clips of models: docs/animation.md."""

import math
import random
from fractions import Fraction

import numpy as np
from pytest import approx

from fixtures.animation import REST, TICK, Scene, actor, node_matrix, puppet, sample
from fixtures.gltf_writer import CUBE, CUBE_INDICES, Gltf
from fixtures.scenes import DARK, FLAT_CAMERA, RED, at, mask_of, matrix_of


def near(*numbers):
    return approx(list(numbers), abs=1e-4)


def random_value(rng, path):
    if path == "rotation":
        numbers = rng.normal(size=4)
        return (numbers / np.linalg.norm(numbers)).tolist()
    return [rng.uniform(0.7, 1.3)] * 3 if path == "scale" else rng.uniform(-1, 1, 3).tolist()


def test_poses_are_those_of_the_specification_from_the_first_picture_on(runner):
    rng, model = np.random.default_rng(1), Gltf()
    parents = [None] + [int(rng.integers(n)) for n in range(1, 18)]
    rests = [{path: random_value(rng, path) for path in REST} for _ in parents]
    channels = []
    for n, (parent, rest) in enumerate(zip(parents, rests, strict=True)):
        model.node(f"n{n}", parent, **rest)
        for path in REST:
            kind = ["STEP", "LINEAR", "CUBICSPLINE", None][(n + len(path)) % 4]
            times = np.sort(rng.uniform(0, 2, rng.integers(2, 7))).tolist()
            count = len(times) * (3 if kind == "CUBICSPLINE" else 1)
            values = [random_value(rng, path) for _ in range(count)]
            channels += [(n, path, times, values, kind)] if kind else []
    model.clip("all", *channels)
    model.save(runner.game.path / "assets/tree.glb")
    duration = max(channel[2][-1] for channel in channels)

    nodes = [f"n{n}" for n in range(len(parents))]
    place = at(1, 2, 3, [10, 20, 30], 2)
    speeds = {"ahead": 1.3, "back": -0.7}
    things = {}
    for name, speed in speeds.items():
        things |= actor(
            name, *nodes, model="tree.glb", more=place, clip="all", speed=speed, time=0.3
        )
    scene = Scene(runner, things)
    for tick in range(0, 200, 13):
        expected = []
        for speed in speeds.values():
            values = [dict(rest) for rest in rests]
            for channel in channels:
                values[channel[0]][channel[1]] = sample(
                    channel, (0.3 + speed * tick * TICK) % duration
                )
            matrices = {None: matrix_of(place["Transform"])}
            for n, parent in enumerate(parents):
                matrices[n] = matrices[parent] @ node_matrix(**values[n])
                expected.append(matrices[n])
        found = [matrix_of(each) for each in runner.values("Global")]
        assert np.array(found) == approx(np.array(expected), abs=5e-4), tick
        scene.step(13)


def test_morph_weights_in_the_first_picture_are_those_of_the_specification(runner):
    model = Gltf()
    square = model.square(
        model.material([*RED, 1], True), targets=[[(1, 0, 0)] * 4, [(0, 1, 0)] * 4]
    )
    node = model.node("face", mesh=square)
    keys = [[0, 0], [-2, 1], [3, -4], [1, 5], [3, 2], [0, 0]]
    channels = {
        "STEP": (node, "weights", [0, 2], keys[1::3], "STEP"),
        "LINEAR": (node, "weights", [0, 2], keys[1::3], "LINEAR"),
        "CUBICSPLINE": (node, "weights", [0, 2], keys, "CUBICSPLINE"),
    }
    for name, channel in channels.items():
        model.clip(name, channel)
    model.save(runner.game.path / "assets/face.glb")
    expected = {name: sample(channel, 0.6) for name, channel in channels.items()}
    layer = {"Animation": {"clip": "STEP"}, "Layer": {"weight": 0.25}}

    for name, layers in ("STEP", []), ("CUBICSPLINE", []), ("LINEAR", [layer]):
        face = at() | {"Mesh": {"model": "face.glb"}, "Animation": {"clip": name, "time": 0.6}}
        children = [{"parent": "face", "components": each} for each in layers]
        things = [FLAT_CAMERA, {"id": "face", "components": face}, *children]
        runner.set(things, ["animation"], resources=DARK).start()
        rows, columns = np.nonzero(mask_of(runner.picture(), RED))
        wanted = 0.75 * expected[name] + 0.25 * expected["STEP"] if layers else expected[name]
        assert [(columns.mean() - 159.5) / 20, (99.5 - rows.mean()) / 20] == approx(
            wanted, abs=0.06
        )


def test_a_cross_fade_is_even_also_when_it_is_interrupted(runner):
    scene = Scene(runner, actor("a", clip="walk", blend=0.5) | actor("cut", clip="walk", blend=0))
    scene.step(12)
    scene.set("a", "Animation", clip="jump")
    scene.set("cut", "Animation", clip="run", time=0.25)
    scene.step()
    assert scene.position("cut.hips") == near(0, 0, 6 * (0.25 + TICK))
    scene.step(11)
    assert scene.position("a.hips") == near(0.6 * 0.4, 0.4 * 2, 0)
    scene.set("a", "Animation", clip="run")
    scene.step(6)
    assert scene.position("a.hips") == near(0.8 * 0.6 * 0.5, 0.8 * 0.4 * 2, 0.2 * 0.6)
    scene.step(25)
    assert scene.position("a.hips") == near(0, 0, 6 * TICK)
    assert scene.get("a", "Playback")["fading"] == ()

    # The renderer goes back by the steps, so they must lead to the tick before.
    rng = random.Random(1)
    for _ in range(90):
        if rng.random() < 0.3:
            scene.set(
                "a",
                "Animation",
                clip=rng.choice(["walk", "run", "jump"]),
                blend=rng.choice([0.1, 1]),
            )
        scene.step()
        posture = scene.get("a", "Posture")
        tracks = posture["tracks"][: posture["count"]]
        assert tracks["weight"].sum() == approx(1, abs=1e-5)
        assert (tracks["weight"] - tracks["weight_step"]).sum() == approx(1, abs=1e-5)
    scene.set("a", "Animation", clip="", blend=0.1)
    scene.step(6)
    assert scene.position("a.hips") == near(0, 0, 0)


def test_a_mix_keeps_its_clips_in_phase_and_layers_go_over_it(runner):
    mix = [{"clip": "run", "at": 5}, {"clip": "walk", "at": 1}]
    wave = {"Animation": {"clip": "wave"}, "Layer": {"mask": "arm", "weight": 0.5}}
    scene = Scene(
        runner,
        actor("a", mix=mix, parameter=2)
        | actor("slow", mix=mix, parameter=-3)
        | actor("b", "hips", "hand", clip="walk")
        | {("wave", "b"): wave}
        | actor("c", "hand", clip="walk")
        | {("top", "c"): {"Animation": {"clip": "jump"}, "Layer": {"order": 1}}}
        | {("under", "c"): {"Animation": {"clip": "wave"}, "Layer": {}}},
    )
    scene.step(21)
    phase = 0.35 / (0.75 * 1 + 0.25 * 0.5)
    assert scene.position("a.hips") == near(0.75 * phase, 0, 0.25 * 3 * phase)
    assert scene.position("slow.hips") == scene.position("b.hips") == near(0.35, 0, 0)
    assert scene.position("b.hand") == near(0.35, 0.5 * 6 * 0.35, 0)
    assert scene.position("c.hand") == near(0, 2 + 6 * 0.35, 0)
    scene.set("a", "Animation", parameter=9)
    scene.set("wave", "Animation", clip="")
    scene.step(6)
    assert scene.position("a.hips") == near(0, 0, 3 * (phase + 0.2))
    assert scene.position("b.hand") == near(0.45, 0.5 * 0.5 * 6 * 0.45, 0)


def test_each_marker_and_end_comes_once_and_in_order(runner):
    times = {
        "zero": Fraction(0),
        "third": Fraction(3, 10),
        "half": Fraction(1, 2),
        "one": Fraction(1),
    }
    markers = [{"name": name, "clip": "walk", "time": float(time)} for name, time in times.items()]
    del markers[1]["clip"]
    markers.append({"name": "never", "clip": "run", "time": 0.1})
    cases = {
        f"{speed} {loop}": (speed, loop)
        for speed in (1, 7, 200, -1, -130, 0)
        for loop in (True, False)
    }
    things = {}
    for name, (speed, loop) in cases.items():
        things |= actor(name, clip="walk", speed=speed, loop=loop, markers=markers[::-1])
    scene = Scene(runner, things)

    tick, passed, ends = 0, {name: [] for name in cases}, {name: [] for name in cases}
    for step in (1, 16, 1, 11, 1, 29, 1, 1, 70):
        tick += step
        scene.step(step)
        for event, field, seen in ("MarkerPassed", "name", passed), ("ClipEnded", "repeats", ends):
            for name, more in scene.events(event, field).items():
                seen[name] += more
        for name, (speed, loop) in cases.items():
            way = Fraction(abs(speed) * tick, 60)
            laps = range(math.floor(way) + 1 if loop else 1) if speed else []
            order = sorted((time if speed > 0 else 1 - time, n) for n, time in times.items())
            assert passed[name] == [n for lap in laps for time, n in order if lap + time <= way]
            assert ends[name] == [loop] * (math.floor(way) if loop else way >= 1), (name, tick)
    assert scene.position("1 False.hips") == near(1, 0, 0)
    assert scene.position("-1 False.hips") == near(0, 0, 0)

    scene.set("1 False", "Animation", time=0)
    scene.step(60)
    assert scene.events("ClipEnded", "clip")["1 False"] == ["walk"]


def test_root_motion_moves_the_entity_across_loops_and_walls_stop_a_character(runner):
    turned = at(rotation=[0, 90, 0], scale=2) | {"RootMotion": {}}
    things = (
        actor("a", clip="run", more=turned)
        | actor("fast", clip="walk", speed=-150, more={"RootMotion": {"node": "hips"}})
        | actor("once", clip="walk", loop=False, more={"RootMotion": {}})
        | actor("up", clip="jump", more={"RootMotion": {}})
        | {"floor": at(0, -0.5, 50, scale=[40, 1, 40]) | {"Collider": {}}}
        | {"wall": at(0, 1, 55.5, scale=[9, 2, 1]) | {"Collider": {}}}
        | {"body": at(0, 0, 50) | {"Character": {}}}
        | {("figure", "body"): actor("x", clip="run", more={"RootMotion": {}})["x"]}
    )
    scene = Scene(runner, things, ["animation", "physics"])
    scene.step(40)
    assert scene.position("body")[2] == approx(54, abs=0.02)
    scene.step(35)
    assert scene.position("a") == scene.position("a.hips") == near(15, 0, 0)
    assert scene.position("fast") == approx([-187.5, 0, 0], abs=0.01)
    assert scene.position("once") == near(1, 0, 0)
    assert (scene.position("up"), scene.position("up.hips")) == (near(0, 0, 0), near(0, 2, 0))
    assert scene.position("figure") == approx([0, 0, 54.6], abs=0.05)


def test_an_attached_collider_follows_its_node_at_its_offset(runner):
    model = Gltf()
    model.node("peg", translation=[0, 3, 0], rotation=[0, 0.5**0.5, 0, 0.5**0.5])
    model.save(runner.game.path / "assets/still.glb")
    things = actor("a", clip="run") | {"still": at(20) | {"Mesh": {"model": "still.glb"}}}
    things["hat", "still"] = at(0, 0, 1) | {"Attach": {"node": "peg"}}
    things["fist", "a"] = at(0, 5) | {"Attach": {"node": "hand"}, "Collider": {}}
    scene = Scene(runner, things, ["physics", "animation"])
    assert scene.position("hat") == near(21, 3, 0)
    scene.step(20)
    assert scene.position("hat") == near(21, 3, 0)
    hit = scene.client.call(
        "physics.cast", {"origin": [0, 5, 9], "direction": [0, 0, -1], "length": 9}
    )
    assert (hit["entity"], hit["distance"]) == (scene.ids["fist"], approx(6.5, abs=1e-3))
    scene.set("hat", "AttachOffset", position=[0, 1, 0])
    scene.step()
    assert scene.position("hat") == near(20, 4, 0)


def test_a_prefabs_nodes_move_and_carry_a_character(runner):
    model = Gltf()
    group = model.node("group", translation=[0, -1, 0])
    collider = {"Collider": {"size": [4, 2, 4]}, "Body": {"kinematic": True}}
    lift = model.node("lift", group, mesh=model.cube(), extras=collider)
    bone = model.node("bone")
    weighted = {"JOINTS_0": [[0] * 4] * 8, "WEIGHTS_0": [[1, 0, 0, 0]] * 8}
    skin = model.mesh(model.primitive(CUBE, CUBE_INDICES, **weighted))
    model.node("flag", mesh=skin, skin=model.skin([bone]))
    model.node("tassel", model.node("cape", mesh=skin, skin=0))
    model.clip("go", (lift, "translation", [0, 2], [[0, 0, 0], [4, 0, 0]]))
    model.save(runner.game.path / "assets/level.glb")
    entries = [
        {"prefab": "level.glb", "components": {"Animation": {"clip": "go", "time": 0.25}}},
        {"prefab": "level.glb", "components": at(0, 0, 30)},
        at(0.5, 0.02) | {"Character": {}},
    ]
    client = runner.set(entries, ["animation", "physics"]).start()

    def lifts():
        rows = runner.running.query("Name", "Global", "Collider")
        return sorted(row["transform.Global"]["position"] for row in rows)

    assert lifts() == [near(0, -1, 30), near(0.5, -1, 0)]
    client.step(60)
    assert lifts() == [near(0, -1, 30), near(2.5, -1, 0)]
    assert runner.values("Transform", "Character")[0]["position"] == approx([2.5, 0, 0], abs=0.15)
    assert sorted(mesh["node"] for mesh in runner.values("Mesh", "Posture")) == ["cape", "flag"]
    assert runner.values("Posture", "Mesh") == 2 * runner.values("Posture", "Animation")


SPAWNER = """
    import holm
    from deps.animation import Animation, Attach
    from deps.renderer import Mesh
    from deps.transform import Transform

    @holm.system(stage="cleanup", reads=[Animation], commands=True)
    def spawn(ctx: holm.Context) -> None:
        if ctx.tick == 1:
            hero = ctx.commands.spawn(Transform(), Mesh(model="puppet.glb"), Animation("jump"))
            ctx.commands.set_parent(ctx.commands.spawn(Transform(), Attach("hand")), hero)
        if ctx.tick == 3:
            ctx.commands.remove(ctx.query(Animation).entities()[0], Animation)
"""


def test_what_is_spawned_is_posed_in_the_same_tick_and_rests_without_its_animation(runner):
    runner.game.add_package("spawner", {"plugin.py": SPAWNER}, deps=["animation"])
    scene = Scene(runner, {}, ["spawner"])
    scene.step(2)
    assert runner.values("Global")[0]["position"] == [0, 2, 0]
    assert runner.values("Posture")[0]["count"] == 1
    scene.step(3)
    assert runner.values("Global")[0]["position"] == [0, 0, 0]
    assert runner.values("Posture") == runner.values("Playback") == []


def test_wrong_names_are_reported_once_and_a_changed_model_is_read_again(runner):
    runner.game.write("assets/broken.glb", "glTF")
    things = (
        actor("a", "hnad", "hips", clip="wlak")
        | actor("b", clip="wlak")
        | actor("c", clip="walk")
        | {"d": {"Mesh": {"model": "broken.glb"}, "Animation": {"clip": "walk"}}}
        | {"e": {"Animation": {}}, ("f", "e"): {"Attach": {"node": "hips"}}}
        | actor("odd", clip="walk", speed="NaN", blend="NaN", time="Infinity", parameter="NaN")
        | actor("huge", clip="walk", speed=1e30, time=-1e300)
    )
    scene = Scene(runner, things)
    scene.step(6)
    assert scene.position("a.hips") == scene.position("odd.hips") == [0, 0, 0]
    assert 0 <= scene.position("huge.hips")[0] <= 1
    scene.set("huge", "Animation", speed=0)

    scene.set("c", "Animation", speed=0)
    model = puppet(walk=0.2)
    model.json["animations"].reverse()
    model.save(runner.game.path / "assets/puppet.glb")
    runner.wait_until(lambda: scene.step() and scene.position("c.hips") == near(0.5, 0, 0))
    output = runner.close()
    assert output.count('puppet.glb has no clip "wlak"; did you mean "walk"?') == 1
    assert output.count('puppet.glb has no node "hnad"; did you mean "hand"?') == 1
    assert output.count('cannot animate "broken.glb": ') == 1
    assert output.count("has no model") == 2
