"""Looking at a running game in Chromium."""

import os
import re
import signal

import pytest
from holm import control
from playwright.sync_api import expect

from fixtures.arena_game import fill_arena
from fixtures.editors import Editor, enter, field
from fixtures.hive_game import fill_hive
from fixtures.networks import Server


@pytest.fixture
def hive(built_game):
    return built_game("hive", fill_hive)


def test_a_change_to_a_weapon_reaches_the_running_arena(built_game, page):
    game = built_game("arena", fill_arena)
    before = game.read("data/weapons.json")
    running = game.start("--headless", "--paused")
    editor = Editor(game)
    editor.show(page, "content/weapons/wand")
    enter(page, "damage", "77")
    with control.attach(game.path) as client:
        running.wait_until(lambda: client.resource("Weapons")["records"][0]["damage"] == 77)
        assert game.read("data/weapons.json") == before.replace(
            '10, "cooldown": 0.55', '77, "cooldown": 0.55'
        )

        def shots():
            client.step(5)
            return client.query("Shot")["Shot"]["damage"].tolist()

        assert set(running.wait_until(shots)) == {77}
    page.get_by_role("link", name="balance").click()
    expect(page.get_by_role("row", name="Wand")).to_contain_text("140.0 a second")


def test_live_fields_are_edited_and_the_games_own_changes_stay(hive, page):
    running = hive.start()
    editor = Editor(hive)
    editor.show(page, "entities")
    field(page, "Component, text or id").fill("beatRIX")
    expect(page.locator(".rows li")).to_have_count(1)
    page.locator(".rows li").click()
    enter(page, "hive.Bee.at.y", "2.5")
    enter(page, "hive.Bee.serial", str(2**64 - 1))
    enter(page, "hive.Queen.name", "Béa")
    field(page, "Add to hive.Queen.eggs").click()
    enter(page, "hive.Queen.eggs.0", str(2**31))
    expect(page.get_by_role("alert")).to_contain_text("2147483647")
    enter(page, "hive.Queen.eggs.0", "-7")
    editor.show(page, "resources/hive.Weather")
    enter(page, "hive.Weather.wind", "0.1")

    def scene():
        return running.holm("query", "--json", "Bee", "Queen", "Weather").json()

    running.wait_until(lambda: scene()["resources"]["hive.Weather"] == {"wind": 0.1}, 60)
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    assert scene()["entities"][0]["components"] == {
        "hive.Bee": {"at": {"x": running.status()["tick"], "y": 2.5}, "serial": 2**64 - 1},
        "hive.Queen": {"name": "Béa", "heir": None, "eggs": [-7]},
    }


def test_a_killed_plugin_is_reported(hive, page):
    running = hive.start()
    editor = Editor(hive)
    editor.show(page, "plan")
    expect(page.get_by_role("link", name="hive.fly")).to_have_text(re.compile(r"\d\.\d\d ms"))
    editor.show(page, "plugins/hive")
    expect(field(page, "Log")).to_contain_text("hatching <b>bees</b>")
    os.kill(running.plugin("hive")["pid"], signal.SIGKILL)
    expect(field(page, "Crashes")).to_contain_text("SIGKILL")
    cells = page.get_by_role("row", name="hive").get_by_role("cell")
    expect(cells.nth(3)).to_have_text("1")
    expect(cells.nth(0)).to_have_text("running")

    field(page, "Restart hive").click()
    expect(cells.nth(4)).to_have_text("2")
    expect(cells.nth(2)).to_have_text(str(running.plugin("hive")["pid"]))
    expect(cells.nth(3)).to_have_text("1")


def test_it_steps_saves_restarts_and_finds_the_next_run(hive, page):
    editor = Editor(hive)
    editor.show(page, "entities/0v1")
    expect(page.get_by_text("The game is not running")).to_be_visible()
    running = hive.start("--paused")
    x = field(page, "hive.Bee.at.x")
    for tick in range(3):
        expect(x).to_have_value(str(tick))
        page.keyboard.press(".")
    expect(x).to_have_value("3")
    page.keyboard.type("s../out\n")
    expect(page.get_by_role("alert")).to_contain_text("cannot name a save")
    page.keyboard.press("Control+a")
    page.keyboard.type("three\n")
    expect(page.get_by_role("status")).to_contain_text("saves/three.save")
    assert "exists" in editor.post("live/save", 400, pid=running.process.pid, name="three")
    page.get_by_role("button", name="Restart game").click()
    page.get_by_role("button", name="Restart", exact=True).click()
    expect(x).to_have_value("0")

    running.stop()
    expect(page.get_by_text("The game is not running")).to_be_visible()
    assert "has ended" in editor.post("live/step", 503, pid=running.process.pid)
    hive.start("--paused", "--load", hive.path / "saves/three.save")
    expect(x).to_have_value("3")
    editor.process.process.send_signal(signal.SIGINT)
    editor.process.wait()
    expect(page.get_by_role("alert")).to_contain_text("holm editor has ended")


def test_runs_are_told_apart_by_their_flags_and_the_server_comes_first(built_game, page):
    camp = built_game("tests/e2e/games/camp")
    server = Server(camp)
    pids = server.run.process.pid, server.join("<i>Ann").run.process.pid
    serving, joining = "--headless --serve 0", f"--headless --join {server.port} --name <i>Ann"
    refusal = camp.holm("status", status=1).errors
    assert f"--pid {pids[0]} ({serving})" in refusal
    assert f"--pid {pids[1]} ({joining})" in refusal

    Editor(camp).show(page, "plan")
    expect(field(page, "Run")).to_have_value(str(pids[0]))
    expect(page.get_by_role("main")).to_contain_text("camp.walk")
    field(page, "Run").select_option(label=f"{joining} ({pids[1]})")
    expect(page.get_by_role("main")).to_contain_text("net.follow")


def test_a_million_entities_are_paged_and_searched(hive, page):
    hive.replace("game.toml", "bees = 250", "bees = 999999")
    hive.start("--paused")
    Editor(hive).show(page, "entities")
    expect(page.get_by_text(re.compile("^1.100 of 1,000,000"))).to_be_visible()
    page.keyboard.press("]")
    expect(page.locator(".rows li").first).to_have_text("100v1 Bee")
    page.keyboard.type("/987654\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("987654v1")
    field(page, "Component, text or id").fill("queen")
    expect(page.locator(".rows li")).to_have_text([re.compile("Beatrix")])
