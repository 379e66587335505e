"""An edit to content lands in what it was typed into, or is kept until the user discards it."""

import json
import signal

import pytest
from playwright.sync_api import expect

from fixtures.editors import Editor, delayed, enter, field, in_background, settle, unstored
from fixtures.games import files_of

SHOP = "data/actions/shop.json"
PAY = {"kind": "pay", "coins": 10}
ROPE = {"kind": "give_item", "item": "rope"}
BREAD = {"kind": "give_item", "item": "bread"}

BOX = {
    "type": "object",
    "properties": {
        "id": {"type": "string"},
        "is_open": {"type": "boolean"},
        "holds": {"type": "string", "x-ref": "items"},
        "sizes": {"type": "array", "items": {"type": "number"}},
        "tint": {"type": "array", "items": {"type": "number"}, "default": [1, 1, 1]},
        "cost": {"type": "object", "additionalProperties": {"type": "integer"}},
    },
}

BOXES = """[{
  "id": "box",
  "holds": "rope",
  "sizes": [
    // The first
    1, // small
    1, // also small
    3 // large
  ],
  "cost": {
    "wood": 2.0, // planks
    "iron": 1
  }
}]
"""

COUNTER = """
export default function (element, holm) {
  const button = element.appendChild(document.createElement("button"));
  button.textContent = `More ${holm.effect.value.item}`;
  button.onclick = () => holm.effect.set("count", (holm.effect.value.count ?? 1) + 1);
}
"""


def write_effects(game, *effects):
    actions = [{"id": "buy", "group": "shop", "text": "Buy", "effects": effects}]
    game.write(SHOP, json.dumps(actions))


def effects(game):
    return json.loads(game.read(SHOP))[0]["effects"]


def box(game):
    return json.loads("".join(line.split("//")[0] for line in boxes(game).splitlines()))[0]


def boxes(game):
    return game.read("data/boxes.json")


@pytest.fixture
def shop(village_editor, game, page):
    schema = "plugins/goods/schemas/effects/give_item.schema.json"
    game.replace(schema, '"properties": {', '"properties": {"count": {"type": "integer"},')
    write_effects(game, PAY, ROPE)
    village_editor.show(page, "content/actions/buy")
    return village_editor


@pytest.fixture
def store_room(village_editor, game, page):
    game.write("schemas/boxes.schema.json", json.dumps(BOX))
    game.write("data/boxes.json", BOXES)
    village_editor.show(page, "content/boxes/box")
    return village_editor


def test_typing_follows_its_effect_when_another_comes_above_or_it_moves(shop, game, page):
    field(page, "effects.1.count").fill("1")
    write_effects(game, PAY, BREAD, ROPE)
    expect(field(page, "effects.2.count")).to_be_focused()
    page.keyboard.type("2")
    write_effects(game, ROPE, PAY, BREAD)
    expect(field(page, "effects.0.count")).to_be_focused()
    page.keyboard.type("3")
    with in_background(page):
        write_effects(game, BREAD, ROPE, PAY)
        page.keyboard.press("Enter")
        settle(page)
    assert effects(game) == [BREAD, ROPE | {"count": 123}, PAY]


@pytest.mark.parametrize("outside", [[PAY], [PAY, ROPE, ROPE]], ids=["removed", "doubled"])
def test_typing_whose_effect_cannot_be_found_goes_on_below_the_form(shop, game, page, outside):
    field(page, "effects.1.item").fill("lan")
    write_effects(game, *outside)
    expect(unstored(page).get_by_role("textbox")).to_be_focused()
    page.keyboard.type("tern\n")
    settle(page)
    page.reload()
    expect(unstored(page).get_by_role("textbox")).to_have_value("lantern")
    expect(unstored(page)).to_contain_text("has been removed, or cannot be told")
    assert effects(game) == outside
    page.get_by_role("button", name="Discard").click()
    page.reload()
    expect(field(page, "effects.0.coins")).to_be_visible()
    expect(unstored(page)).to_have_count(0)


def test_the_user_is_asked_if_another_effect_may_have_taken_its_place(shop, game, page):
    field(page, "effects.1.count").fill("5")
    write_effects(game, PAY, BREAD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text('now has item "bread"')
    assert effects(game) == [PAY, BREAD]
    page.keyboard.press("Enter")
    settle(page)
    assert effects(game) == [PAY, BREAD | {"count": 5}]


def test_buttons_and_an_effects_own_editor_act_on_the_effect_that_they_show(shop, game, page):
    game.write("plugins/goods/editor/effects/give_item.js", COUNTER)
    more = page.get_by_role("button", name="More rope")
    expect(more).to_be_visible()
    with in_background(page), delayed(page, "set"):
        write_effects(game, BREAD, PAY, ROPE)
        more.click()
        more.click()
    settle(page)
    assert effects(game) == [BREAD, PAY, ROPE | {"count": 3}]

    remove = field(page, "Remove effects.1").element_handle()
    with in_background(page):
        write_effects(game, ROPE | {"count": 3}, BREAD, PAY)
        remove.click()
        settle(page)
    assert effects(game) == [ROPE | {"count": 3}, BREAD]


def test_quick_changes_to_one_list_all_take_and_go_on_after_a_reload(store_room, game, page):
    with delayed(page, "item/remove") as requests:
        field(page, "Remove sizes.0").click()
        enter(page, "sizes.2", "4")
        enter(page, "sizes.2", "5")
        enter(page, "sizes.1", "6")
        field(page, "Add to sizes").click()
        enter(page, "tint.0", "0.5")
        enter(page, "tint.2", "0.25")
        enter(page, "cost.key wood", "oak")
        enter(page, "cost.wood", "7")
        assert len(requests) == 1
        requests.clear()  # It never arrives.
    page.reload()
    expect(field(page, "cost.oak")).to_have_value("7")
    settle(page)
    assert box(game) == {
        "id": "box",
        "holds": "rope",
        "sizes": [6, 5, 0],
        "cost": {"oak": 7, "iron": 1},
        "tint": [0.5, 1, 0.25],
    }


def test_a_refused_or_conflicting_value_is_kept_when_the_user_goes_elsewhere(
    village_editor, game, page
):
    village_editor.show(page, "content/items/rope")
    field(page, "weight").fill("heavy")
    field(page, "name").fill("mine")
    game.replace("data/items.json", "a rope", "theirs")
    theirs = files_of(game)
    page.get_by_role("link", name="Problems").click()
    expect(unstored(page)).to_contain_text(["Write a number", 'changed on disk, to "theirs"'])
    expect(page.get_by_role("button", name="2 not stored")).to_be_visible()
    assert files_of(game) == theirs

    unstored(page).nth(1).get_by_role("button", name="Store").click()
    settle(page)
    unstored(page).get_by_role("link").click()
    expect(field(page, "weight")).to_be_focused()
    expect(field(page, "weight")).to_have_value("heavy")
    page.keyboard.press("F2")
    page.keyboard.type("cord\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("cord")
    expect(field(page, "weight")).to_have_value("heavy")
    field(page, "weight").press("Escape")
    expect(field(page, "weight")).to_have_value("3")
    assert '"id": "cord", "name": "mine", "weight": 3' in game.read("data/items.json")


def test_an_edit_to_a_file_that_is_broken_waits_for_the_user(store_room, game, page):
    expect(field(page, "is_open")).to_be_visible()
    game.write("data/boxes.json", "[{")
    field(page, "is_open").click()
    expect(unstored(page)).to_contain_text("Set it to true")
    settle(page)
    game.write("data/boxes.json", BOXES)
    page.get_by_role("button", name="Store", exact=True).click()
    settle(page)
    assert box(game)["is_open"] is True


def test_typing_outlives_a_reload_and_the_editor_itself(shop, game, page):
    field(page, "effects.1.count").fill("4")
    page.reload()
    expect(field(page, "effects.1.count")).to_have_value("4")
    expect(page.get_by_role("alert")).to_contain_text("not stored yet")

    shop.process.process.send_signal(signal.SIGINT)
    shop.process.wait()
    write_effects(game, BREAD, PAY, ROPE)
    Editor(game).show(page, "content/actions/buy")
    expect(field(page, "effects.2.count")).to_have_value("4")
    field(page, "effects.2.count").press("Enter")
    settle(page)
    assert effects(game) == [BREAD, PAY, ROPE | {"count": 4}]


def test_another_tab_gets_an_edit_only_once_its_own_has_closed(village_editor, browser):
    with browser.new_context() as context:
        first, second = context.new_page(), context.new_page()
        field(village_editor.show(first, "content/items/rope"), "weight").fill("heavy")
        expect(field(village_editor.show(second, "content/items/rope"), "weight")).to_have_value(
            "3"
        )
        first.reload()
        expect(field(first, "weight")).to_have_value("heavy")
        expect(field(second, "weight")).to_have_value("3")
        first.close()
        second.wait_for_function("async () => (await navigator.locks.query()).held.length == 1")
        second.reload()
        expect(field(second, "weight")).to_have_value("heavy")


def test_a_double_click_removes_one_item_however_fast_the_server_is(store_room, game, page):
    with delayed(page, "item/remove"):
        field(page, "Remove sizes.0").dblclick()
    settle(page)
    assert box(game)["sizes"] == [1, 3]

    field(page, "Remove cost.iron").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        settle(page)
    assert box(game)["cost"] == {"wood": 2}
    expect(page.get_by_role("button", name="not stored")).to_have_count(0)


def test_delete_in_a_form_leaves_the_record(store_room, game, page):
    field(page, "is_open").press("Delete")
    field(page, "Add to sizes").press("Delete")
    field(page, "Remove sizes.2").press("Enter")
    expect(field(page, "sizes.2")).to_have_count(0)
    page.keyboard.press("Delete")
    # It takes its turn after any deletion.
    field(page, "is_open").check()
    settle(page)
    assert box(game)["is_open"] is True


def test_tab_leaves_a_picker_with_what_was_typed(store_room, game, page):
    for typed, stored in [("", None), ("r", "rope"), ("e", "e"), ("bread", "bread")]:
        field(page, "holds").fill(typed)
        expect(page.locator(".options li").first).to_be_visible()
        page.keyboard.press("Tab")
        expect(field(page, "holds")).not_to_be_focused()
        settle(page)
        assert box(game).get("holds") == stored


@pytest.mark.parametrize("typed", ["", "money", "money > 1 &&", "has_item('rope') || true"])
def test_tab_leaves_a_condition_as_it_was_typed(village_editor, game, page, typed):
    condition = field(village_editor.show(page, "content/actions/buy_rope"), "condition")
    condition.fill(typed)
    expect(page.locator(".options li").first).to_be_visible()
    page.keyboard.press("Tab")
    expect(condition).not_to_be_focused()
    settle(page)
    record = village_editor.get("record", collection="actions", id="buy_rope")
    assert record["value"].get("condition", "") == typed


def test_tab_takes_no_suggestion_that_was_for_an_earlier_text(village_editor, page):
    condition = field(village_editor.show(page, "content/actions/buy_rope"), "condition")
    condition.fill("mon")
    expect(page.locator(".options li")).to_have_count(1)
    with delayed(page, "condition"):
        page.keyboard.type("ey > 2")
        page.keyboard.press("Tab")
    settle(page)
    expect(condition).to_have_value("money > 2")


def test_comments_stay_with_items_that_move_or_are_renamed(store_room, game, page):
    field(page, "Move sizes.1 up").click()
    settle(page)
    field(page, "Move sizes.2 up").click()
    enter(page, "cost.key wood", "oak")
    settle(page)
    sizes = "    1, // also small\n    3, // large\n    // The first\n    1 // small\n"
    start, end = BOXES.index("    // The first"), BOXES.index("  ],")
    assert boxes(game) == (BOXES[:start] + sizes + BOXES[end:]).replace("wood", "oak")


def test_a_misspelt_kind_of_effect_is_marked(shop, game, page):
    write_effects(game, PAY, ROPE | {"kind": "give_itme"})
    expect(field(page, "effects.1")).to_have_attribute("aria-invalid", "true")
    expect(page.locator(".item .fault")).to_contain_text('did you mean "give_item"?')
    page.get_by_role("link", name="Problems").click()
    page.get_by_role("link", name="effects.1.kind").click()
    expect(field(page, "effects.1")).to_be_focused()
