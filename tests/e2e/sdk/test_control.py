import os
import random
import re
import select
import sys

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from holm import control

from fixtures.games import LENIENT_FAULTS, ROOT
from fixtures.snippets import snippets
from fixtures.waiting import TIMEOUT

PACKAGE = {"PYTHONPATH": str(ROOT / "build/lib/python")}

pytestmark = pytest.mark.usefixtures("games_environment")


@pytest.fixture
def depot(built_game):
    return built_game("tests/e2e/games/control")


@pytest.fixture
def client(depot):
    with control.start(depot.path) as started:
        yield started


@pytest.fixture
def catch(built_game):
    def fill(game):
        game.copy("examples/catch")
        game.write("game.toml", game.read("game.toml") + LENIENT_FAULTS)

    return built_game("catch", fill)


def test_components_are_arrays_in_order_of_index(client):
    before = client.query("Crate")
    assert client.step(2) == 2
    rows = client.query("depot.Crate")
    crates = rows["Crate"]
    assert isinstance(crates["weight"], np.ndarray)
    assert crates["weight"].dtype == np.float32
    assert crates["weight"].tolist() == [21, 22, 23]
    assert crates["size"]["height"].tolist() == [0, 0, 6]
    assert (crates["label"][0], crates["stops"][0]) == ("thé", (3, 4))
    assert before["Crate"]["weight"].tolist() == [1, 2, 3]
    assert not crates.flags.writeable

    fragile = client.query("Fragile", "Crate")
    assert fragile.entities.tolist() == [rows.entities[1]]
    assert fragile["Crate"]["weight"].tolist() == [22]
    assert client.query("Crate", "Player")["Crate"]["weight"].shape == (0,)


def test_a_query_larger_than_a_grpc_message(depot):
    depot.write("start.json", '{"entities": [{"count": 200000, "components": {"Crate": {}}}]}')
    with control.start(depot.path) as client:
        client.step()
        assert client.query("Crate")["Crate"]["weight"].sum() == 10 * 200_000


def test_set_changes_just_the_named_fields(client):
    rows = client.query("Crate")
    model = rows["Crate"].tolist()
    dice = random.Random(1)
    for _ in range(40):
        row = dice.randrange(len(rows))
        change = dice.choice(
            [
                {"weight": dice.randrange(100)},
                {"size": {"width": dice.randrange(256)}},
                {"label": "é" * dice.randrange(9), "stops": [-1] * dice.randrange(4)},
            ]
        )
        client.set(rows.entities[row], "Crate", change)
        model[row] |= change | {"size": model[row]["size"] | change.get("size", {})}
        assert client.query("Crate")["Crate"].tolist() == model
    client.set(None, "Stock", {"count": 4})
    assert client.resource("Stock")["count"] == 4


def test_events_and_calls(depot, client):
    assert len(client.events("Delivered")) == 0
    client.send("Delivered", {"count": 5, "from": "Åre"})
    client.step()
    assert "is an event" in depot.holm("query", "Delivered", status=1).errors
    assert client.events("Delivered").tolist() == [{"count": 5, "from": "Åre"}]
    assert client.call("take", {"count": 3}) == {"count": 12}
    with pytest.raises(control.Refused, match="too few"):
        client.call("depot.take", {"count": 13})


def test_input_holds_until_it_is_changed(client):
    def action(name):
        (player,) = client.query("Input")["Input"].tolist()
        return next(one for one in player["actions"] if one["name"] == name)

    client.set_input(move_x=-0.5, key_space=True)
    client.step(3)
    assert (action("move_x")["value"], action("jump")["held"]) == (-0.5, True)
    client.set_input(key_space=False)
    client.step()
    assert (action("move_x")["value"], action("jump")["released"]) == (-0.5, 1)
    with pytest.raises(control.GameError, match='did you mean "jump"'):
        client.set_input(jmup=1)


def test_a_reset_gives_the_world_of_a_new_game(depot, client):
    expected, _ = depot.play(5, "--seed", 7)
    client.step(9)
    client.set_input(jump=True)
    client.reset(seed=7)
    assert client.step(5) == 5
    assert client.status().hash == expected["hash"]


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda game: game.query("Crat"), control.GameError, 'did you mean "'),
        (lambda game: game.query("Stock"), control.GameError, "resource()"),
        (lambda game: game.query("Crate")["Fragile"], control.GameError, "no queried component"),
        (lambda game: game.resource("Crate"), control.GameError, "query()"),
        (lambda game: game.set(None, "Stock", {"cuont": 1}), ValueError, '"count"?'),
        (lambda game: game.set(None, "Stock", {"count": 2**31}), ValueError, "depot.Stock.count"),
        (lambda game: game.set(99 | 1 << 32, "Crate", {"weight": 1}), control.Refused, "entity"),
        (lambda game: game.call("soak"), control.GameError, 'no manual system "soak"'),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(client, mistake, error, message):
    before = client.status().hash
    with pytest.raises(error, match=re.escape(message)):
        mistake(client)
    assert client.status().hash == before


def test_closing_ends_the_game_in_order(depot):
    with control.start(depot.path, flags=["--save", depot.path / "last.save"]) as client:
        client.step(4)
    assert client.process.returncode == 0
    with pytest.raises(control.GameEnded):
        client.step()
    assert depot.play(0, "--load", depot.path / "last.save")[0]["tick"] == 4


def test_a_game_that_does_not_start(game):
    game.configure(plugins=["nothing"])
    with (game.path / "log").open("w") as log, pytest.raises(control.GameError, match="not start"):
        control.start(game.path, output=log)
    assert 'no package "nothing"' in game.read("log")


def test_a_started_game_ends_when_its_python_is_killed(depot):
    script = f"""if True:
        from holm import control
        game = control.start({str(depot.path)!r})
        print("pid", game.process.pid, flush=True)
        input()"""
    python = depot.launch(sys.executable, "-c", script, env=PACKAGE)
    pid = python.wait_until(lambda: re.search(r"pid (\d+)\n", python.output))[1]
    with open(os.pidfd_open(int(pid))) as ended:
        python.process.kill()
        assert select.select([ended], [], [], TIMEOUT)[0]


def test_attaching_finds_a_running_game_and_leaves_it_running(depot):
    depot.write("build/running/1", "a record that nobody locks")
    with pytest.raises(control.GameError, match="is not running"):
        control.attach(depot.path)
    first = depot.start("--paused")
    with control.attach(depot.path) as client:
        client.step(3)
        assert client.status().plugins["depot"].pid == first.plugin("depot")["pid"]
    assert first.status()["tick"] == 3

    second = depot.start("--paused")
    with pytest.raises(control.GameError, match=f"pid={second.process.pid}"):
        control.attach(depot.path)
    with control.attach(depot.path, pid=second.process.pid) as client:
        assert client.resume(speed=2) == 0
        second.wait_for_ticks(2)
        assert client.pause() == second.status()["tick"]
        client.stop()
    second.wait()


@pytest.mark.filterwarnings("error")
def test_the_example_is_a_sound_gymnasium_environment(catch, monkeypatch):
    monkeypatch.syspath_prepend(catch.path)
    import catch_env

    with catch_env.gymnasium.make("Catch-v0") as env:
        check_env(env.unwrapped)


def test_following_the_ball_beats_chance(catch):
    output = catch.launch(sys.executable, catch.path / "play.py", env=PACKAGE).wait().output
    scores = {name: float(score) for name, score in re.findall(r"(\w+): (\S+) catches", output)}
    assert scores["follow"] > 5 > scores["random"]


def test_the_manuals_sample_runs(catch):
    [sample] = snippets("control")
    code = sample.replace("examples/catch", str(catch.path))
    assert catch.launch(sys.executable, "-c", code, env=PACKAGE).wait().output == "30 [-1.]\n"
