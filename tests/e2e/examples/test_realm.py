"""examples/realm, played through by two clients of a dedicated server."""

import json
import random
import threading
from collections import Counter

import pytest
from PIL import Image

from fixtures.games import LENIENT_FAULTS
from fixtures.networks import Server
from fixtures.realm_bots import Bot, beat_the_warden, play_the_story
from fixtures.scenes import pixels_of

# The bots see through holm.control, and the views would only take their time.
BLIND = '[systems."ui.frame"]\nenabled = false\n'


def edit(game, collection, change):
    file = f"data/{collection}.json"
    game.write(file, json.dumps([one | change(one) for one in json.loads(game.read(file))]))


@pytest.fixture
def realm(built_game):
    """With less to slay, and quicker work."""
    game = built_game("examples/realm")
    game.write("game.toml", game.read("game.toml") + LENIENT_FAULTS)
    edit(game, "sources", lambda _: {"seconds": 0.5, "regrowth": 3})
    edit(game, "mobs", lambda mob: {"health": mob["health"] / 5, "damage": 1})
    edit(game, "quests", lambda quest: {"count": min(3, quest.get("count", 0))})
    return game


def party(server, names=("Ann", "Bob")):
    return [Bot(server, server.join(name)) for name in names]


def possessions(server):
    """Of each character, as the server has them."""
    rows = server.game.query("Citizen", "Bag", "Purse")
    return {
        citizen["name"]: Counter({s["id"]: s["count"] for s in bag["stacks"]}, coins=purse["coins"])
        for citizen, bag, purse in zip(rows["Citizen"], rows["Bag"], rows["Purse"], strict=True)
    }


def play_through(server, ann, bob):
    server.game.events("Slain")
    server.game.resume(speed=3)
    play_the_story(ann, bob)
    beat_the_warden(ann, bob)


def assert_all_is_accounted_for(server, ann, bob):
    server.run.wait_for_ticks(60)
    server.assert_replicated_to(ann.client, bob.client)
    slain = Counter(server.game.events("Slain")["kind"])
    skills = Counter()
    for worker in server.game.query("Worker")["Worker"]:
        skills.update({skill["id"]: skill["points"] for skill in worker["skills"]})
    owned = possessions(server)
    everything = owned["Ann"] + owned["Bob"]
    assert everything.pop("ore", 0) == skills["mining"] - 6
    assert everything.pop("wood", 0) + everything.pop("herb", 0) == skills["foraging"] - 8
    pelts_sold = slain["wolf"] - everything.pop("pelt", 0)
    rewards, purchases = 2 * 20 + 15 + 30 + 30 + 2 * 50, 15 + 3 * 2
    coins = rewards - purchases + 3 * pelts_sold + 2 * slain["slime"]
    singles = dict.fromkeys(["sword", "pickaxe", "potion", "seal", "crown"], 1)
    assert everything == {**singles, "jelly": slain["slime"], "coins": coins}
    assert (owned["Ann"]["potion"], owned["Bob"]["pickaxe"], slain["warden"]) == (1, 1, 1)


def test_two_play_it_through_and_carry_on_from_a_save(realm):
    realm.write("game.toml", realm.read("game.toml") + BLIND)
    server = Server(realm)
    ann, bob = party(server)
    play_through(server, ann, bob)
    assert_all_is_accounted_for(server, ann, bob)
    for who in (ann, bob):
        for private in ("Bag", "Purse", "Mailbox", "Journal", "Worker"):
            assert list(who.game.query(private).entities) == [who.me()]

    server.game.resume(speed=1)
    bob.visit("campfire")
    bob.choose("save")
    server.until((realm.path / "realm.save").exists)
    owned = possessions(server)
    server.run.stop()

    realm.holm("rename", "items", "crown", "diadem")
    realm.holm("rename", "quests", "warden", "last")
    for things in owned.values():
        if "crown" in things:
            things["diadem"] = things.pop("crown")
    server = Server(realm, "--load", realm.path / "realm.save")
    bob, ann = party(server, ["Bob", "Ann"])
    assert possessions(server) == owned
    assert ann.holds("quest('last') == 'done' && count('diadem') == 1")
    server.assert_replicated_to(ann.client, bob.client)


def test_each_campaign_is_saved_to_a_file_of_its_own(realm):
    realm.write("game.toml", realm.read("game.toml") + BLIND)

    def save(run, name):
        file = realm.path / name
        before = file.read_bytes() if file.exists() else None
        run.wait_for_ticks(2)
        run.holm("call", "activities.save_game")
        run.wait_until(lambda: file.exists() and file.read_bytes() != before)

    run = realm.start("--headless")
    save(run, "realm.save")
    save(run, "realm.save")
    first = (realm.path / "realm.save").read_bytes()
    run.holm("call", "activities.begin_anew")
    run.wait_until(
        lambda: (
            not run.holm("query", "--json", "Campaign").json()["resources"]["activities.Campaign"][
                "id"
            ]
        )
    )
    save(run, "realm-2.save")
    run.stop()

    # As one that was saved before there was a ledger, or on another machine.
    stranger = realm.write("realm-3.save", "a stranger's")
    moved = (realm.path / "realm-2.save").rename(realm.path / "moved.save")
    for flags, name in [([], "realm-4.save"), (["--load", moved], "realm-2.save")]:
        run = realm.start("--headless", *flags)
        save(run, name)
        run.stop()
    assert (realm.path / "realm.save").read_bytes() == first
    assert stranger.read_text() == "a stranger's"


def test_killing_the_servers_plugins_at_random_creates_and_loses_nothing(realm):
    realm.write("game.toml", realm.read("game.toml") + BLIND)
    server, done, kills = Server(realm), threading.Event(), Counter()
    ann, bob = party(server)

    def kill_at_random():
        rng, names = random.Random(7), sorted(server.game.status().plugins)
        while not done.is_set():
            for name in rng.sample(names, len(names)):
                if not done.wait(rng.uniform(0.2, 1)):
                    server.kill(name)
                    kills[name] += 1

    killer = threading.Thread(target=kill_at_random)
    killer.start()
    try:
        play_through(server, ann, bob)
    finally:
        done.set()
        killer.join()
    assert_all_is_accounted_for(server, ann, bob)
    plugins = server.game.status().plugins
    assert all(plugins[name].restarts >= count for name, count in kills.items())
    assert kills.total() >= 10


def test_a_client_sees_the_game_and_chooses_by_its_menus(realm):
    edit(realm, "trials", lambda _: {"seconds": 2})
    server = Server(realm)
    [ann] = party(server, ["Ann"])
    ann.visit("elder")
    ann.until(lambda: ann.offers("here") == ["take-wolves"])
    ann.game.call("renderer.screenshot", {"path": "talk.png"})
    ann.until((realm.path / "talk.png").exists)
    picture = pixels_of(Image.open(realm.path / "talk.png"))
    red, green, blue = picture.transpose(2, 0, 1)
    assert blue[668, 420] > red[668, 420] + 0.08, "no button"
    assert ((green > red + 0.05) & (green > blue + 0.1)).mean() > 0.1, "no grass"
    ann.game.set_input(key_1=1)
    ann.until(lambda: ann.holds("quest('wolves') == 'open'"))

    ann.game.send("Choose", {"action": "wake-warden", "tag": 1})
    ann.until(lambda: 1 in ann.game.events("Refused")["tag"])
    server.game.call("activities.begin_trial", {"trial": {"id": "warden", "index": 0}})
    ann.until(lambda: any("Too slow" in line for line in ann.own("Notices")["lines"]))
    assert "warden" not in list(server.game.query("Foe")["Foe"]["kind"])

    ann.game.send("Choose", {"action": "begin-anew"})
    ann.client.run.wait_for_text("playing as Ann", 2)
    ann.until(lambda: ann.own("Journal") is not None and ann.holds("quest('wolves') == 'new'"))
    server.assert_replicated_to(ann.client)
