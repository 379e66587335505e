"""No kill, swap, rollback or load changes the course of anything: docs/space.md."""

import random

import pytest
from pytest import approx

from fixtures.fault_injection import step_with_kill
from fixtures.games import ROOT
from fixtures.physics import CUBE, ball, crate, grid, places, platform, walker, write_model
from fixtures.scenes import at

MEDDLER = """
    import holm
    from deps.physics import Body, Collider, Push
    from deps.transform import Transform

    @holm.system(stage="movement", reads=[Body], writes=[Push], commands=True)
    def meddle(ctx: holm.Context) -> None:
        bodies = ctx.query(Body).entities()
        if ctx.tick % 17 == 3:
            ctx.send(Push(entity=bodies[ctx.rng().below(len(bodies))], impulse=[0, 4, 1]))
        if ctx.tick % 29 == 5:
            ctx.commands.spawn(Transform(position=[0.3, 6, 0.1]), Collider(), Body())
        if ctx.tick % 41 == 40:
            ctx.commands.despawn(bodies[ctx.rng().below(len(bodies))])
"""


def write_playground(runner, bodies, settings=""):
    """A pile with joints, on seams and a mesh, among platforms, triggers and characters."""
    rng = random.Random(1)
    write_model(runner.game, "floor.glb", grid(10, 4))
    write_model(runner.game, "rock.glb", CUBE)
    runner.game.add_package("meddler", {"plugin.py": MEDDLER}, deps=["physics", "transform"])
    things = {
        "floor": at(y=-0.5) | {"Collider": {"shape": "mesh", "model": "floor.glb"}},
        "ledge": at(1, 2, scale=[2, 0.1, 2]) | {"Collider": {"one_way": True}},
        "zone": at(y=1, scale=3) | {"Collider": {"trigger": True}},
        "paddle": at(-3, 0.5) | platform([4, 1, 0.3], spin=[0, 50, 0]),
        "sleeper": at(15, 0) | crate(),
        "shot": at(-19, 1, scale=0.3) | ball(velocity=[70, 0, 0]),
    }
    things |= {
        f"tile {n}": at(n % 4 * 2 - 3, -0.5, n // 4 * 2 - 3, scale=[2, 1, 2]) | {"Collider": {}}
        for n in range(16)
    }
    things |= {f"walker {n}": at(5, 0, n - 1) | walker(-1.5, 0.2 * n) for n in range(3)}
    for n in range(bodies):
        shape = rng.choice(["cube", "cube", "sphere", "cylinder", "capsule", "hull"])
        place = at(rng.uniform(-2, 2), 3 + n * 0.15, rng.uniform(-2, 2), [n * 20, n * 30, 0], 0.6)
        things[n] = place | {
            "Collider": {"shape": shape, "model": "rock.glb", "bounce": n % 3 / 4},
            "Body": {},
        }
    for n, kind in enumerate(["fixed", "hinge", "slider", "ball", "spring", "rope"] * 2):
        fields = {
            "kind": kind,
            "a": 2 * n,
            "b": 2 * n + 1,
            "anchor": things[2 * n]["Transform"]["position"],
        }
        extra = (
            {"break_force": 60}
            if n >= 6
            else {"motor_speed": 1, "motor_force": 5, "limits": [-1, 1]}
        )
        things[f"joint {n}"] = {"Joint": fields | extra}
    entries = [{"id": name, "components": one} for name, one in things.items()]
    entries.append({"parent": bodies - 1, "components": at(0.8) | {"Collider": {}}})
    return runner.set(entries, ["meddler"], settings, renderer=None)


def test_a_pile_with_joints_ends_the_same_through_100_kills_and_a_save(runner):
    client = write_playground(runner, 80).start()
    client.step(500)
    calm = client.status().hash
    assert any(joint["broken"] for joint in runner.values("Joint"))

    client.reset()
    rng, save = random.Random(2), runner.game.path / "half.save"
    for round in range(100):
        if round == 50:
            client.save(save)
            client = runner.start("--headless", "--paused", "--load", save)
        # Some kills come between runs, and some within one.
        pid = runner.wait_until(lambda client=client: client.status().plugins["physics"].pid)
        step_with_kill(client, 4, pid, rng.uniform(0, 0.004))
        client.call("physics.cast", {})
        client.step()
        assert client.status().plugins["physics"].pid != pid
    assert client.status().hash == calm


def test_every_run_is_the_same_in_a_fresh_process(runner):
    """--verify compares the journal too, here through the drafting of a checkpoint."""
    write_playground(runner, 400, '[systems."meddler.meddle"]\nenabled = false')
    runner.game.holm("run", "--ticks", 42, "--verify")


def test_runs_that_are_undone_while_the_process_lives_change_nothing(runner):
    # It may write what physics reads, so when it fails, physics' run in that wave is undone too.
    code = """
        import os
        from pathlib import Path

        import holm
        from deps.physics import Body

        @holm.component
        class Idle:
            pass

        @holm.system(stage="input", writes=[Body], reads=[Idle])
        def claim(ctx: holm.Context) -> None:
            pass

        @holm.system(stage="physics")
        def crash(ctx: holm.Context) -> None:
            mark = Path(f"crash-{ctx.tick}")
            if mark.exists():
                mark.unlink()
                os.abort()
    """
    runner.game.add_package("clumsy", {"plugin.py": code}, deps=["physics"])
    write_playground(runner, 40)
    runner.game.replace("game.toml", '["meddler"]', '["meddler", "clumsy"]')
    calm, _ = runner.game.play(120)
    for tick in (0, 50, 90):
        runner.game.write(f"crash-{tick}", "")
    disturbed, _ = runner.game.play(120)
    assert [disturbed["plugins"][name]["restarts"] for name in ("clumsy", "physics")] == [3, 0]
    assert disturbed["hash"] == calm["hash"]


def test_a_swap_keeps_the_course_and_new_options_take_effect(runner):
    client = write_playground(runner, 40, "[options.physics]\ngravity = [0, -9.8, 0]").start(
        "--headless", "--paused", "--watch"
    )
    client.step(150)
    calm = client.status().hash
    client.reset()
    client.step(70)

    def swap(old, new, count):
        runner.game.replace("game.toml", old, new)
        runner.wait_until(lambda: client.status().plugins["physics"].swaps == count)

    swap("-9.8", "-3", 1)
    swap("-3", "-9.8", 2)
    client.step(80)
    assert client.status().hash == calm
    swap("-9.8", "9.8", 3)
    client.step(60)
    assert places(runner, "Body")[:, 1][places(runner, "Body")[:, 0] > 14.9].max() > 4


def test_a_save_is_exact_also_when_saved_again_at_once_and_after_a_reset(runner):
    game = write_playground(runner, 40).game
    calm, _ = game.play(100)
    game.play(60, "--save", game.path / "first.save")
    client = runner.start("--headless", "--paused", "--load", game.path / "first.save")
    runner.kill("physics")
    client.save(game.path / "second.save")
    client.reset()
    client.step(60)
    runner.kill("physics")
    client.step(40)
    assert client.status().hash == calm["hash"]
    assert game.play(40, "--load", game.path / "second.save")[0]["hash"] == calm["hash"]


@pytest.mark.parametrize("has_other_state", [False, True])
def test_a_save_whose_state_is_absent_or_does_not_fit_is_rebuilt(runner, has_other_state):
    """Holm 0.1.0 wrote the file, with a crate at rest, a falling ball and a walking character."""
    save = ROOT / "tests/e2e/games/saves/physics-0.1.save"
    runner.set([], ["physics"], renderer=None)
    if has_other_state:
        runner.game.play(1, "--load", save, "--save", save := runner.game.path / "new.save")
        runner.set([], ["physics"], '[options.physics]\nplane = "xy"', renderer=None)
    client = runner.start("--headless", "--paused", "--load", save)
    assert len(client.events("Touched")) == len(client.events("Parted")) == 0
    client.step(120)
    assert places(runner, "Body").tolist() == [
        approx([0, 0.5, 0], abs=0.02),
        approx([3, 0.5, 0], abs=0.02),
    ]
    assert places(runner, "Character")[0] == approx(
        [-3, 0, 0.5 if has_other_state else 2.5], abs=0.03
    )
    assert (len(client.events("Touched")), len(client.events("Parted"))) == (1, 0)


CHAOS = """
    import random

    import holm
    from deps.physics import Body, Character, Collider, Joint, Shape
    from deps.transform import Transform

    EVERYTHING = [Transform, Body, Character, Collider, Joint]

    @holm.system(stage="movement", writes=EVERYTHING, commands=True)
    def edit(ctx: holm.Context) -> None:
        rng, commands = random.Random(int(ctx.rng().below(2**30))), ctx.commands
        others = list(ctx.query(Transform).entities()[1:]) or [commands.spawn(Transform())]

        def some(size):
            return [rng.uniform(-size, size) for _ in range(3)]

        def place():
            scale = [rng.choice([1] * 20 + [-1, -1, 0.5, 2, 0, float("nan")]) for _ in range(3)]
            return Transform(position=some(2), rotation=some(180), scale=scale)

        def component():
            motion = {"velocity": some(rng.choice([0, 3, 50])), "spin": some(90)}
            ends = {"a": rng.choice(others), "b": rng.choice([0, *others])}
            form = {"shape": rng.choice(list(Shape)), "model": "rock.glb", "heights": some(1) * 3}
            return rng.choice([
                Body(**motion, kinematic=rng.random() < 0.4),
                Character(velocity=some(3)),
                Joint(kind=rng.randrange(6), **ends, break_force=900),
                place(),
                Collider(**form, trigger=rng.random() < 0.4),
                Collider(**form, one_way=rng.random() < 0.2),
            ])

        for _ in range(4):
            one, choice = rng.choice(others), rng.randrange(20)
            if choice < 4:
                commands.add(commands.spawn(place()), component())
            elif choice < 12:
                commands.add(one, component())
            elif choice < 15:
                commands.set_parent(one, rng.choice(others))
            elif choice < 17:
                commands.clear_parent(one)
            elif choice < 19:
                commands.remove(one, rng.choice(EVERYTHING))
            else:
                commands.despawn(one)
"""


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_of_everything_survive_kills_and_events_alternate(runner, seed):
    write_model(runner.game, "rock.glb", CUBE)
    runner.game.add_package("chaos", {"plugin.py": CHAOS}, deps=["physics", "transform"])
    runner.set([at(y=-3, scale=[99, 1, 99]) | {"Collider": {}}], ["chaos"], renderer=None)
    calm, _ = runner.game.play(400, "--seed", seed)
    assert calm["plugins"]["physics"]["restarts"] == 0

    client = runner.start("--headless", "--paused", "--seed", seed)
    assert len(client.events("Touched")) == len(client.events("Parted")) == 0
    touching, touches = set(), 0
    everywhere = {"size": [1e5] * 3, "triggers": True}
    for tick in range(400):
        client.step()
        for pair in client.events("Parted").tolist():
            touching.remove(pair)
        for pair in client.events("Touched")[["a", "b", "trigger"]].tolist():
            assert pair not in touching
            touching.add(pair)
            touches += 1
        found = client.call("physics.overlap", everywhere)["entities"]
        if tick % 40 == 39:
            assert {
                (one["a"], one["b"], one["trigger"]) for one in client.resource("Contacts")["all"]
            } == touching
            assert {entity for pair in touching for entity in pair[:2]} <= set(
                client.query("Transform").entities
            )
            runner.kill("physics")
            assert list(client.call("physics.overlap", everywhere)["entities"]) == list(found)
    assert touches > 100
    assert client.status().hash == calm["hash"]
