"""Editing content in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from fixtures.editors import Editor, enter, field
from fixtures.games import files_of

MARKUP = "<img src=x onerror=document.title='run'><b>b</b>"

SPELL = {
    "type": "object",
    "properties": {
        "id": {"type": "string"},
        "name": {"type": "string", "description": MARKUP},
        "school": {"enum": ["fire", "ice"]},
        "seed": {"type": "integer"},
        "is_dark": {"type": "boolean"},
        "tint": {"type": "array", "items": {"type": "number"}, "default": [1, 1, 1]},
        "aim": {"type": "object", "properties": {"range": {"type": "number"}}},
        "cost": {
            "type": "object",
            "propertyNames": {"x-ref": "spells"},
            "additionalProperties": {"type": "integer", "minimum": 1},
        },
        "constructor": {},
        "effects": {"type": "array", "x-effects": True},
    },
    "required": ["id", "school"],
}

PANEL = """
import { title } from "../words.js";
export default async function (element, holm) {
  const draw = async () => {
    const button = document.createElement("button");
    button.textContent = title((await holm.records("spells")).map((spell) => spell.school));
    button.onclick = () => holm.set("spells", "spark", "school", "ice");
    element.replaceChildren(button);
  };
  holm.onChange(draw);
  await draw();
}
"""

EFFECT_EDITOR = """
export default function (element, holm) {
  const button = element.appendChild(document.createElement("button"));
  const draw = () => (button.textContent = `Heat ${holm.effect.value.heat}`);
  button.onclick = () => holm.effect.set("heat", holm.effect.value.heat + 1);
  holm.onChange(draw);
  draw();
}
"""


@pytest.fixture
def magic(game):
    """The package comes while the editor runs."""
    game.configure()
    game.add_package("empty")
    editor = Editor(game)
    burn = {"type": "object", "properties": {"heat": {"type": "integer"}}, "required": ["heat"]}
    files = {
        "schemas/spells.schema.json": json.dumps(SPELL),
        "schemas/effects/burn.schema.json": json.dumps(burn),
        "data/spells.json": '[{"id": "spark", "school": "fire"}]',
        "editor/words.js": "export const title = (schools) => `Chill ${schools.join()}`;",
        "editor/panels/schools.js": PANEL,
        "editor/effects/burn.js": EFFECT_EDITOR,
    }
    game.add_package("magic", files)
    return editor


def expect_spark(editor, **fields):
    def spark():
        return json.loads(editor.game.read("plugins/magic/data/spells.json"))[0]

    editor.process.wait_until(lambda: spark().items() >= fields.items(), 60, spark)


def test_a_packages_collection_gets_a_form_for_each_kind_of_field(magic, game, page):
    magic.show(page, "content/spells/spark")
    enter(page, "seed", "9007199254740993")
    field(page, "school").select_option(label="ice")
    field(page, "is_dark").check()
    enter(page, "tint.1", "0.5")
    field(page, "Add aim").click()
    enter(page, "aim.range", "2,5")
    expect(page.get_by_role("alert")).to_have_text("Write a number, such as 12 or 0.5.")
    enter(page, "aim.range", "2.5")
    field(page, "cost.new key").click()
    page.locator(".options").get_by_text("spark").click()
    enter(page, "constructor", '{"any": [null]}')
    # Leaving one field and pressing a button are two changes to the same list.
    field(page, "tint.0").fill("0.25")
    field(page, "Remove tint.2").click()
    expect_spark(
        magic,
        seed=9007199254740993,
        school="ice",
        is_dark=True,
        tint=[0.25, 0.5],
        aim={"range": 2.5},
        cost={"spark": 1},
        constructor={"any": [None]},
    )
    expect(field(page, "seed")).to_have_value("9007199254740993")


def test_a_package_adds_a_panel_and_an_effects_editor_by_file_name(magic, game, page):
    magic.show(page, "")
    page.get_by_role("link", name="schools").click()
    page.get_by_role("button", name="Chill fire").click()
    expect(page.get_by_role("button", name="Chill ice")).to_be_visible()

    magic.show(page, "content/spells/spark")
    field(page, "Add to effects").select_option("burn")
    page.get_by_role("button", name="Heat 0").click()
    page.get_by_role("button", name="Heat 1").click()
    expect_spark(magic, school="ice", effects=[{"kind": "burn", "heat": 2}])

    game.write(
        "plugins/magic/editor/effects/burn.js", "export default (e) => (e.innerHTML = '<b>');"
    )
    expect(page.get_by_role("alert")).to_contain_text("burn.js failed")
    expect(field(page, "effects.0.heat")).to_have_value("2")


def test_content_shows_as_text(magic, game, page):
    game.write("data/spells.json", json.dumps([{"id": MARKUP, "name": MARKUP, "school": MARKUP}]))
    magic.show(page, "problems")
    page.get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(field(page, "school")).to_be_focused()
    expect(page.locator("main img, main b")).to_have_count(0)
    assert page.title() == "test – Holm"  # noqa: RUF001


def test_a_rename_by_keyboard_updates_every_file_and_can_be_undone(village_editor, game, page):
    before = files_of(game)
    village_editor.show(page, "problems")
    expect(page.get_by_text("The content has no problems.")).to_be_visible()
    page.keyboard.press("Control+k")
    page.keyboard.type("loaf\n")
    expect(page.get_by_label("Used by")).to_contain_text("scenes/square.json:5")
    page.keyboard.press("F2")
    page.keyboard.type("rope\n")
    expect(page.get_by_role("alert")).to_contain_text("rope")
    page.keyboard.press("Control+a")
    page.keyboard.type("bun\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("bun")
    renamed = {
        name: text.replace(b'"bread"', b'"bun"').replace(b"'bread'", b"'bun'")
        for name, text in before.items()
    }
    after = files_of(game)
    assert b'"from": "bread", "to": "bun"' in after.pop("data/holm.renames")
    assert after == renamed
    assert sum(renamed[name] != before[name] for name in before) >= 2

    page.keyboard.press("Control+z")
    expect(page.get_by_role("heading", level=1)).to_have_text("bread")
    assert files_of(game) == before


def test_records_are_searched_added_cloned_and_deleted(village_editor, game, page):
    before = files_of(game)
    heading = page.get_by_role("heading", level=1)
    village_editor.show(page, "content/items/bread")
    expect(heading).to_have_text("bread")
    page.keyboard.type("/A ROPE\n")
    expect(heading).to_have_text("rope")
    expect(page.locator(".rows li")).to_have_count(1)
    expect(field(page, "name")).to_be_visible()
    page.keyboard.press("Delete")
    expect(page.get_by_role("status")).to_contain_text(
        '"rope" is still used at data/actions/shop.json'
    )

    page.keyboard.type("ccord\n")
    expect(heading).to_have_text("cord")
    page.keyboard.type("nkey\n")
    expect(heading).to_have_text("key")
    enter(page, "weight", "-1")
    expect(page.locator(".form .fault")).to_contain_text("write at least 0")
    expect(page.get_by_role("link", name="Problems")).to_have_text("Problems 1")
    assert json.loads(game.read("data/items.json"))[2] == {
        "id": "cord",
        "name": "a rope",
        "weight": 3,
    }
    for id in ("key", "cord"):
        village_editor.show(page, f"content/items/{id}")
        expect(heading).to_have_text(id)
        page.get_by_role("button", name="Delete").click()
        expect(heading).to_have_text("items")
    assert files_of(game) == before


def test_references_are_picked_and_conditions_completed(village_editor, game, page):
    village_editor.show(page, "content/actions/buy_rope")
    field(page, "effects.1.item").fill("lant")
    expect(page.locator(".options li")).to_have_text(["lantern a lantern"])
    page.keyboard.press("Tab")

    condition = field(page, "condition")
    condition.fill("monye > 1")
    expect(page.get_by_role("alert")).to_contain_text('did you mean "money"?')
    condition.fill("has")
    expect(page.locator(".options li")).to_contain_text(["has_item(item)"])
    page.keyboard.press("Tab")
    page.locator(".options").get_by_text("anvil").click()
    page.keyboard.type(")\n")
    village_editor.process.wait_until(
        lambda: "\"has_item('anvil')\"" in game.read("data/actions/shop.json"), 60
    )
    assert '{ "kind": "give_item", "item": "lantern" }' in game.read("data/actions/shop.json")


def test_an_edit_on_disk_survives_one_who_is_typing(village_editor, game, page):
    village_editor.show(page, "content/items/rope")
    field(page, "name").fill("mine")
    page.route("**/api/revision?", lambda route: route.abort())  # So the page does not notice.
    game.replace("data/items.json", '"a rope", "weight": 3', '"theirs", "weight": 4')
    theirs = game.read("data/items.json")
    field(page, "name").press("Enter")
    expect(page.get_by_text('This has changed on disk, to "theirs"')).to_be_visible()
    expect(field(page, "name")).to_have_value("mine")
    assert game.read("data/items.json") == theirs

    game.replace("data/items.json", "a loaf", "a bun")
    field(page, "name").press("Enter")
    both = theirs.replace("theirs", "mine").replace("a loaf", "a bun")
    village_editor.process.wait_until(lambda: game.read("data/items.json") == both, 60)


def test_a_long_list_is_walked_by_keyboard(magic, game, page):
    game.write(
        "data/spells.json", json.dumps([{"id": f"s{n}", "school": "ice"} for n in range(10_000)])
    )
    magic.show(page, "content/spells")
    expect(page.get_by_text("10,001 of 10,001")).to_be_visible()
    field(page, "spells").press("End")
    expect(page.get_by_role("option", name="s9999")).to_be_in_viewport()
    assert page.locator(".rows li").count() < 200
    expect(field(page, "name")).to_be_visible()
    page.keyboard.type("\nlast\n")
    magic.process.wait_until(
        lambda: game.read("data/spells.json").endswith('"ice", "name": "last"}]'), 60
    )
