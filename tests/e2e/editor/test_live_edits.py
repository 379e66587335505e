"""Edits to a running game, and what the editor says of one that is not going on."""

import contextlib
import json
import os
import re
import signal

import pytest
from playwright.sync_api import expect

from fixtures.editors import Editor, delayed, enter, field, in_background, settle, unstored
from fixtures.games import files_of
from fixtures.processes import children_of

FLEET = """
import os

import holm

@holm.struct
class Stop:
    port: str = ""
    days: holm.i32 = 0

@holm.component
class Ship:
    at: tuple[holm.f32, holm.f32, holm.f32] = (0.0, 0.0, 0.0)
    cargo: list[holm.i32] = holm.field(default_factory=list)
    route: list[Stop] = holm.field(default_factory=list)
    escort: holm.Entity = holm.Entity(0)

@holm.resource
class Sea:
    swallows: bool = False

@holm.system(reads=[Sea], writes=[Ship])
def sail(ctx):
    if ctx.resource(Sea)["swallows"]:
        os._exit(1)
    for ship in ctx.query(Ship):
        ship["at"][:, 0] += 1
"""

PORT = {"type": "object", "properties": {"id": {"type": "string"}, "size": {"type": "integer"}}}
ROUTE = '[{"port": "Oslo", "days": 1}, {"port": "Riga", "days": 1}]'


def fill_fleet(game):
    files = {"plugin.py": FLEET, "schemas/ports.schema.json": json.dumps(PORT)}
    game.add_package("fleet", files | {"data/ports.json": '[{"id": "oslo", "size": 1}]'})
    game.configure(entities=[{"count": 2, "components": {"Ship": {"cargo": [0, 0, 0]}}}])


@pytest.fixture
def fleet(built_game):
    return built_game("fleet", fill_fleet)


@pytest.fixture
def paused(fleet, page):
    running = fleet.start("--paused")
    Editor(fleet).show(page, "entities/0v1")
    return running


@contextlib.contextmanager
def suspended(pids):
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)


def ship(running):
    return running.query("Ship")[0]["fleet.Ship"]


def test_quick_changes_all_take_and_leave_the_games_own(paused, page):
    with delayed(page, "live/set"):
        enter(page, "fleet.Ship.at.1", "2")
        enter(page, "fleet.Ship.at.2", "3")
        enter(page, "fleet.Ship.cargo.0", "4")
        field(page, "Remove fleet.Ship.cargo.1").dblclick()
        enter(page, "fleet.Ship.cargo.2", "5")
        paused.holm("step", 7)
    settle(page)
    assert ship(paused) == {"at": [7, 2, 3], "cargo": [4, 5], "route": [], "escort": None}


def test_typing_follows_its_item_when_the_game_changes_the_list(paused, page):
    paused.holm("set", "0v1", "Ship.route", ROUTE)
    field(page, "fleet.Ship.route.1.days").fill("4")
    paused.holm("set", "0v1", "Ship.route", ROUTE.replace("[", '[{"port": "Hull", "days": 1}, '))
    expect(field(page, "fleet.Ship.route.2.days")).to_be_focused()
    with in_background(page):
        paused.holm("set", "0v1", "Ship.route", '[{"port": "Riga", "days": 1}, {"port": "Kiel"}]')
        page.keyboard.type("2\n")
        settle(page)
    assert ship(paused)["route"] == [{"port": "Riga", "days": 42}, {"port": "Kiel", "days": 0}]

    field(page, "fleet.Ship.route.0.port").fill("Turku")
    paused.stop()
    expect(unstored(page).get_by_role("textbox")).to_have_value("Turku")


def test_undo_takes_back_live_edits_and_from_there_never_a_file(fleet, paused, page):
    before = files_of(fleet)
    page.get_by_role("link", name="ports").click()
    page.get_by_role("option", name="oslo").click()
    enter(page, "size", "2")
    settle(page)
    edited, start = files_of(fleet), ship(paused)
    page.get_by_role("link", name="Entities").click()
    page.get_by_role("option", name="0v1").click()
    field(page, "Remove fleet.Ship.cargo.2").click()
    enter(page, "fleet.Ship.at.1", "5")
    page.keyboard.press("Control+z")
    expect(field(page, "fleet.Ship.at.1")).to_have_value("0")
    assert ship(paused) == start | {"cargo": [0, 0]}
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    expect(page.get_by_role("status")).to_contain_text("nothing to undo in the running game")
    assert (ship(paused), files_of(fleet)) == (start, edited)

    page.keyboard.press("Control+Shift+z")
    expect(field(page, "fleet.Ship.cargo.2")).to_have_count(0)
    # Elsewhere too, the latest change comes first.
    page.get_by_role("link", name="Problems").click()
    page.keyboard.press("Control+z")
    expect(field(page, "fleet.Ship.cargo.2")).to_be_visible()
    assert (ship(paused), files_of(fleet)) == (start, edited)
    page.get_by_role("link", name="Problems").click()
    page.keyboard.press("Control+z")
    expect(field(page, "size")).to_have_value("1")
    assert files_of(fleet) == before


def test_a_dead_entitys_id_is_refused_by_the_editor_and_by_holm_set(paused, page):
    paused.holm("set", "0v1", "Ship.escort", "1v1")
    for dead in ("1v2", "77v1"):
        assert dead in paused.holm("set", "0v1", "Ship.escort", dead, status=1).errors
        enter(page, "fleet.Ship.escort", dead)
        expect(page.get_by_role("alert")).to_contain_text(dead)
        expect(field(page, "fleet.Ship.escort")).to_have_value(dead)
        assert ship(paused)["escort"] == "1v1"


def test_a_game_that_does_not_answer_is_shown_as_frozen(fleet, page):
    running = fleet.start("--headless")
    editor = Editor(fleet)
    editor.show(page, "entities/0v1")
    expect(field(page, "fleet.Ship.at.1")).to_be_visible()
    with suspended(children_of(running.process.pid)):
        enter(page, "fleet.Ship.at.1", "5")
        expect(page.locator(".clock")).to_contain_text("frozen")
        expect(page.locator(".banner")).to_contain_text("The game does not answer")

        editor.show(page, "content/ports/oslo")
        enter(page, "size", "2")
        expect(page.get_by_role("button", name="Undo")).to_be_enabled()
        assert '"size": 2' in fleet.read("plugins/fleet/data/ports.json")
        expect(field(page, "Typed into 0v1 / fleet.Ship.at.1")).to_have_value("5")
    expect(page.locator(".clock.running")).to_be_visible()


def test_a_game_that_answers_but_has_no_ticks_is_shown_as_frozen(fleet, page):
    fleet.start("--headless", "--external", "fleet")
    Editor(fleet).show(page, "problems")
    expect(page.locator(".banner")).to_contain_text(re.compile("no tick passes. Starting: .*fleet"))
    expect(page.locator(".clock")).to_contain_text("frozen")


def test_a_plugin_that_holds_up_the_game_or_is_in_quarantine_shows_on_every_page(fleet, page):
    running = fleet.start("--headless")
    Editor(fleet).show(page, "problems")
    expect(page.locator(".clock.running")).to_be_visible()
    with suspended([running.plugin("fleet")["pid"]]):
        expect(page.locator(".clock")).to_contain_text("frozen")
    expect(page.locator(".clock.running")).to_be_visible()

    running.holm("set", "Sea.swallows", "true")
    expect(page.locator(".banner")).to_contain_text("or a new build: fleet")
    expect(page.locator(".clock")).to_contain_text("quarantine")
