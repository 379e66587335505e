import os
import random
import signal
import threading
import time

import numpy as np
import pytest
from holm import control
from PIL import Image

from fixtures.arena_game import fill_arena
from fixtures.games import LENIENT_FAULTS
from fixtures.scenes import SceneRunner, mask_of, pixels_of

PLAYING, CHOOSING, LOST, WON = range(4)


@pytest.fixture
def arena(built_game):
    runner = SceneRunner(built_game("arena", fill_arena))
    yield runner
    runner.close()


def tell_story(arena):
    return arena.start("--headless", "--paused", "--input", arena.game.path / "story.txt")


def test_it_is_played_from_the_start_to_an_upgrade_death_and_a_new_start(arena):
    client = tell_story(arena)
    client.step(11 * 60 + 50)
    assert client.resource("Bout")["phase"] == CHOOSING
    assert len(client.call("content.offers", {"group": "upgrades"})["actions"]) == 3
    standing = client.query("Transform", "Enemy")["Transform"]["position"].copy()
    client.step(5)
    assert (client.query("Transform", "Enemy")["Transform"]["position"] == standing).all()
    assert mask_of(arena.picture(), [0.5, 0.85, 1]).sum() > 50  # The menu's heading.

    client.step(30)
    assert client.resource("Bout")["phase"] == PLAYING
    assert len(client.resource("Experience")["learnt"]) == 1

    client.step(4 * 60)
    bout = client.resource("Bout")
    assert bout["phase"] == LOST
    assert bout["score"] == 10 * bout["kills"] > 0
    assert mask_of(arena.picture(), [1, 0.42, 0.42]).sum() > 100  # "Game over".

    client.step(60)
    assert client.resource("Bout")["phase"] == PLAYING
    assert client.resource("Bout")["score"] == 0
    assert client.resource("Experience")["learnt"] == []
    assert client.query("Health")["Health"]["current"].tolist() == [100]
    assert "warning" not in arena.running.errors


def test_random_kills_change_neither_the_score_nor_the_world(arena):
    def ending(client):
        client.step(16 * 60)
        return client.resource("Bout"), client.status().hash

    calm = ending(tell_story(arena))
    client = tell_story(arena)
    pids = {name: plugin.pid for name, plugin in client.status().plugins.items()}

    def kill_each_once():
        for name in random.Random(8).sample(sorted(pids), len(pids)):
            os.kill(pids[name], signal.SIGKILL)
            time.sleep(0.1)

    killer = threading.Thread(target=kill_each_once)
    killer.start()
    stormy = ending(client)
    killer.join()
    assert stormy == calm
    assert calm[0]["phase"] == LOST
    arena.wait_until(
        lambda: all(plugin.restarts == 1 for plugin in client.status().plugins.values())
    )


def test_the_key_kills_a_plugin_and_the_kings_death_wins(arena):
    client = arena.start()
    client.step(2)
    client.set_input(key_k=1)
    client.step()
    arena.wait_until(lambda: "restarted" in arena.running.errors)
    arena.wait_until(lambda: client.resource("Obituaries")["all"])
    [news] = client.resource("Obituaries")["all"]
    assert client.status().plugins[news["plugin"]].restarts == 1

    client.send("Summon", {"enemy": "king", "at": [0, -8], "vigour": 0.002})
    client.step(20)
    assert client.resource("Boss")["name"] == "The Slime King"
    client.step(100)
    assert client.resource("Bout")["phase"] == WON


def test_a_weapons_data_and_code_change_in_play(arena):
    client = arena.start("--headless", "--paused", "--watch")

    def volley():
        client.send("Summon", {"enemy": "golem", "at": [0, -11], "vigour": 1000})
        for _ in range(200):
            client.step()
            shots = client.query("Shot")["Shot"]
            if (fresh := shots["life"] > 0.96).any():
                found = shots["damage"][fresh].tolist()
                client.step(3)
                return found

    assert volley() == [10]
    arena.game.replace(
        "data/weapons.json", '"damage": 10, "cooldown": 0.55', '"damage": 1, "cooldown": 0.55'
    )
    arena.wait_until(lambda: client.resource("Weapons")["records"][0]["damage"] == 1)
    assert volley() == [1]
    arena.game.replace("kit/weapons/patterns.cpp", "count = aim.count;", "count = 12 * aim.count;")
    arena.wait_until(lambda: client.status().plugins["weapons"].swaps == 1)
    assert volley() == [1] * 12


def test_the_demo_shows_its_progress_a_kill_and_a_picture(arena):
    game = arena.game
    flags = ("--input", game.path / "demo.txt", "--screenshot", game.path / "end.png")
    result = game.holm("run", "--headless", "--locked", "--ticks", 1800, *flags)
    assert "0:20, " in result.output
    assert "kill -9" in result.output
    assert "restarted" in result.errors
    assert "validation:" not in result.output
    assert pixels_of(Image.open(game.path / "end.png")).std() > 0.05


@pytest.mark.usefixtures("games_environment")
def test_the_roundups_sheep_run_away_until_the_time_is_up(make_game):
    make_game("arena").copy("examples/arena")
    game = make_game("roundup")
    game.copy("examples/roundup")
    game.write(
        "game.toml", game.read("game.toml").replace("seconds = 60", "seconds = 3") + LENIENT_FAULTS
    )
    game.holm("install", "--locked")
    with control.start(game.path) as client:

        def distances():
            places = client.query("Transform", "Enemy")["Transform"]["position"]
            return np.linalg.norm(places[:, ::2], axis=1)

        client.step(10)
        before = distances()
        client.step(60)
        assert len(before) == 12
        assert (distances() > before).all()
        client.step(120)
        assert client.resource("Bout")["phase"] == LOST
