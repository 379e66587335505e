"""State machines, and animation through kills, saves, swaps and the network: docs/animation.md."""

import json
import random

from pytest import approx

from fixtures.animation import Scene, actor, write_scene, write_states
from fixtures.fault_injection import step_with_kill
from fixtures.networks import Server
from fixtures.snippets import snippets, without_caption

MIX = [{"clip": "walk", "at": 0}, {"clip": "run", "at": 1}]
STATES = [
    {"id": "any", "transitions": [{"to": "leap", "condition": "animation.parameter > 5"}]},
    {
        "id": "go",
        "group": "any",
        "mix": MIX,
        "transitions": [{"to": "greet", "condition": "animation.parameter > 2"}],
    },
    {"id": "greet", "group": "any", "clip": "wave", "speed": 2, "blend": 0},
    {
        "id": "leap",
        "group": "any",
        "clip": "jump",
        "loop": False,
        "transitions": [{"to": "go", "at_end": True}],
    },
]


def test_states_follow_their_conditions_and_an_edit_takes_effect(runner):
    write_states(runner.game, STATES)
    things = actor("a", more={"Animator": {"state": "go"}}, parameter=1)
    things["bare"] = {"Mesh": {"model": "puppet.glb"}, "Animator": {"state": "leap"}}
    things["bare.hips", "bare"] = {"Attach": {"node": "hips"}}
    scene = Scene(runner, things)
    assert scene.position("bare.hips") == [0, 2, 0]

    def state_after(ticks, **fields):
        scene.set("a", "Animation", **fields)
        scene.step(ticks)
        return scene.get("a", "Animator")["state"]

    assert state_after(6, parameter=1) == "go"
    assert scene.position("a.hips") == approx([0, 0, 0.6])
    assert state_after(1, parameter=6) == "leap"
    assert state_after(14, parameter=6) == "leap"
    assert scene.events("ClipEnded", "clip") == {"a": ["jump"], "bare": ["jump"]}
    assert state_after(1, parameter=3) == "go"
    assert state_after(3, parameter=3) == "greet"
    assert scene.get("a", "Animation")["time"] == approx(0.1)

    runner.game.replace("data/animation_states.json", '"wave"', '"run"')
    runner.wait_until(lambda: scene.step() and scene.get("a", "Animation")["clip"] == "run")


def test_check_finds_a_wrong_state_word_or_clip(runner):
    write_states(runner.game, STATES)
    write_scene(runner, actor("a", more={"Animator": {"state": "gret"}}))
    runner.game.replace("data/animation_states.json", '"to": "leap"', '"to": "laep"')
    runner.game.replace("data/animation_states.json", "parameter > 2", "paramter > 2")
    output = runner.game.holm("check", status=1).output
    for meant in ("leap", "greet", "animation.parameter"):
        assert f'did you mean "{meant}"?' in output

    write_states(runner.game, STATES)
    write_scene(runner, actor("a", markers=[{"clip": "jmup"}, {"name": "in every clip"}]))
    output = runner.game.holm("check", status=1).output
    assert output.count("has no clip") == output.count('did you mean "jump"?') == 1


def test_the_manuals_samples_play_together(runner):
    scenes = [json.loads(without_caption(text)) for text in snippets("animation")]
    states, words = scenes.pop(3), scenes.pop(3)
    motion = "import holm\n\n@holm.component\nclass Motion:\n    is_falling: bool = False"
    runner.game.add_package("hero", {"plugin.py": motion})
    write_scene(runner, {})
    write_states(runner.game, states)
    runner.game.write("schemas/words.json", json.dumps(words))
    runner.game.write("assets/bat.png", "")
    (runner.game.path / "assets/puppet.glb").rename(runner.game.path / "assets/hero.glb")
    runner.set([one for scene in scenes for one in scene["entities"]], ["animation", "hero"])
    runner.start().step(50)
    assert [each["state"] for each in runner.values("Animator")] == ["fall"]
    assert [each["frame"] for each in runner.values("Frames")] == [2]
    assert len(runner.values("Posture")) == 3
    assert len(runner.values("Tween")) == 2
    assert "[animation]" not in runner.close()


DIRECTOR = """
    import holm
    from deps.animation import Animation, ClipEnded, MarkerPassed, Tween

    @holm.resource
    class Heard:
        count: holm.i32 = 0

    @holm.system(writes=[Animation, Heard], reads=[ClipEnded, MarkerPassed], commands=True)
    def direct(ctx: holm.Context) -> None:
        ctx.resource(Heard)["count"] += len(ctx.events(ClipEnded)) + len(ctx.events(MarkerPassed))
        everyone = ctx.query(Animation).entities()
        entity = everyone[ctx.rng().below(len(everyone))]
        ctx.get(Animation, entity)["clip"] = ["walk", "run", "jump", ""][ctx.rng().below(4)]
        ctx.commands.spawn(Tween(entity, "Animation.parameter", [ctx.rng().below(7)], 0.3))
"""


def write_crowd(runner):
    write_states(runner.game, STATES)
    runner.game.add_package("director", {"plugin.py": DIRECTOR}, deps=["animation"])
    markers = [{"name": "step", "clip": "walk", "time": 0.05}]
    things = {"bat": {"Sprite": {}, "Frames": {"columns": 5, "rate": 7}}}
    for n in range(9):
        more = [{}, {"RootMotion": {}}, {"Animator": {"state": "go"}}][n % 3]
        things |= actor(f"a{n}", "hand", more=more, mix=MIX, speed=n / 3 - 1, markers=markers)
        things[f"layer{n}", f"a{n}"] = {"Animation": {"clip": "wave"}, "Layer": {"mask": "arm"}}
    write_scene(runner, things, ["director"])


def test_kills_a_swap_and_a_save_change_nothing(runner):
    write_crowd(runner)
    client = runner.start("--headless", "--paused")
    client.step(200)
    calm = client.status().hash
    assert client.resource("Heard")["count"] > 20

    client.reset()
    rng, save = random.Random(2), runner.game.path / "half.save"
    for round in range(40):
        if round == 15:
            client.save(save)
            client = runner.start("--headless", "--paused", "--watch", "--load", save)
        if round == 30:
            # The package can tween every component, so a new one gives it a new process.
            pid = client.status().plugins["animation"].pid
            new = "@holm.component\nclass Unused:\n    n: holm.i32 = 0\n\n@holm.resource"
            runner.game.replace("plugins/director/plugin.py", "@holm.resource", new)
            runner.wait_until(
                lambda c=client, p=pid: c.status().plugins["animation"].pid not in (p, None)
            )
            client.step(5)
            continue
        pid = runner.wait_until(lambda client=client: client.status().plugins["animation"].pid)
        step_with_kill(client, 4, pid, rng.uniform(0, 0.004))
        client.step()
    assert client.status().hash == calm


def test_every_run_is_the_same_in_a_fresh_process(runner):
    write_crowd(runner)
    runner.game.replace("game.toml", '["director"]', '["animation"]')
    runner.game.holm("run", "--headless", "--ticks", 4, "--verify")


def test_a_client_comes_to_the_servers_pose(runner):
    things = actor("a", "hand", clip="walk", blend=1000, more={"RootMotion": {}})
    things["wave", "a"] = {"Animation": {"clip": "wave"}, "Layer": {"mask": "arm"}}
    write_scene(runner, things)
    server = Server(runner.game)
    ann = server.join("Ann")
    ann.until(lambda: len(ann.game.query("Posture")) == 1)
    server.game.set(server.game.query("RootMotion").entities[0], "Animation", {"clip": "run"})
    server.run.wait_for_ticks(20)
    server.assert_replicated_to(ann)

    def pose_of(peer):
        [posture] = peer.game.query("Posture")["Posture"]
        tracks = posture["tracks"][: posture["count"]]
        return posture["root"], tracks[["clip", "time", "weight", "layer", "mask"]].tolist()

    assert len(pose_of(server)[1]) == 3
    ann.until(lambda: pose_of(ann) == pose_of(server))
