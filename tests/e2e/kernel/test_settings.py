"""Resources with the attribute `setting`: docs/saves.md."""

import json
import os
import signal

import pytest

from fixtures.fault_injection import Played, kernel_of, lab

COMFORT = """
    @holm.resource(attributes={"setting": ""})
    class Comfort:
        shake: holm.f32 = 1.0
        name: str = "nobody"

    @holm.event
    class Order:
        verb: str
        shake: holm.f32

    @holm.on(Order, writes=[Comfort])
    def obey(ctx, order):
        if order.verb == "set":
            ctx.resource(Comfort)["shake"] = order.shake
            ctx.resource(Comfort)["name"] = "Zoë"
        elif order.verb == "reset":
            ctx.reset()
        elif order.verb == "scene":
            ctx.change_scene("start")
        else:
            getattr(ctx, order.verb)("user:slot")

    @holm.system(reads=[Comfort], writes=[Tally])
    def add(ctx):
        ctx.resource(Tally)["count"] += int(ctx.resource(Comfort)["shake"])
"""


def script(game, *orders):
    lines = [f'{at} send Order {{"verb": "{verb}", "shake": {at}}}' for at, verb in orders]
    return "--input", game.write("script", "\n".join(lines))


def shake(played):
    return played.resources["lab.Comfort"]["shake"]


@pytest.fixture
def other_user(tmp_path):
    return {"env": {"XDG_DATA_HOME": str(tmp_path / "other")}}


def test_a_setting_outlives_the_world_and_the_run_and_a_recording_has_it(game, other_user):
    lab(game, COMFORT, entities=[])
    game.write("scenes/start.json", json.dumps({"resources": {"Comfort": {"shake": 2}}}))
    untouched = Played(game, 0)
    assert shake(untouched) == 2
    orders = [(1, "save"), (3, "set"), (5, "load"), (7, "scene"), (9, "reset")]
    played = Played(game, 12, *script(game, *orders), "--save", game.path / "last")
    assert (shake(played), played.count) == (3, 6)

    again = Played(game, 0)
    assert again.resources["lab.Comfort"] == {"shake": 3, "name": "Zoë"}
    assert again.hash == untouched.hash
    assert shake(Played(game, 0, "--load", game.path / "last", **other_user)) == 2

    recorded = Played(game, 8, *script(game, (5, "set")), "--record", game.path / "rec")
    assert Played(game, 8, "--input", game.path / "rec", **other_user).hash == recorded.hash
    assert shake(Played(game, 0, **other_user)) == 2


def test_the_value_in_an_older_save_counts_until_the_user_has_chosen(game, other_user):
    lab(game, COMFORT.replace('attributes={"setting": ""}', ""))
    Played(game, 8, *script(game, (7, "set")), "--save", "user:slot")
    old = game.path.parent / "data/test/slot"
    lab(game, COMFORT.replace("shake: holm.f32 = 1.0", "shake: holm.f64 = 1.0"))
    assert shake(Played(game, 3, *script(game, (1, "load")))) == 7
    assert shake(Played(game, 0)) == 7
    assert shake(Played(game, 6, *script(game, (2, "set"), (4, "load")))) == 2
    assert shake(Played(game, 0, "--load", old)) == 2
    assert shake(Played(game, 0, "--load", old, **other_user)) == 7


def test_a_setting_survives_a_kill_and_a_new_layout_and_damage_costs_only_it(game, tmp_path):
    file = tmp_path / "data/test/settings"
    running = lab(game, COMFORT).start("--paused")
    running.holm("set", "Comfort.shake", 5)
    running.wait_until(file.exists)
    os.kill(kernel_of(running), signal.SIGKILL)
    running.wait(1)
    lab(game, COMFORT.replace('name: str = "nobody"', "blur: bool = True"))
    assert Played(game, 0).resources["lab.Comfort"] == {"shake": 5, "blur": True}

    file.write_bytes(file.read_bytes()[:-3])
    played = Played(game, 0)
    assert shake(played) == 1
    assert "the settings have their defaults" in played.errors
