"""Seeded typing, clicking, reloading and outside edits, against a model of the file."""

import contextlib
import itertools
import json
import os
import random
import re

import pytest
from playwright.sync_api import expect

from fixtures.editors import Editor, field, in_background, settle, unstored

STEPS = int(os.environ.get("HOLM_EDITOR_STEPS", "25"))
FILE = "data/spells.json"

# The editor knows nothing of `mark`. The model tells effects apart by it, and by their comments.
NUMBERS = ("power", "reach")
BURN = {
    "type": "object",
    "properties": {"mark": {"type": "string"}, "is_wild": {"type": "boolean"}}
    | {name: {"type": "integer"} for name in NUMBERS},
}
SPELL = {"type": "object", "properties": {"effects": {"type": "array", "x-effects": True}}}


class Session:
    def __init__(self, game, page, seed):
        self.game, self.page, self.random = game, page, random.Random(seed)
        self.serials = itertools.count(100)
        self.effects = [self.new_effect() for _ in range(4)]
        # By mark and field, each text that the editor must still have.
        self.kept = {}

    def new_effect(self):
        return {"kind": "burn", "mark": f"m{next(self.serials)}", "power": 1, "reach": 1}

    def write(self):
        lines = [f"  // above {each['mark']}\n  {json.dumps(each)}" for each in self.effects]
        self.game.write(FILE, '[{"id": "spell", "effects": [\n' + ",\n".join(lines) + "\n]}]")

    def read(self):
        return json.loads(re.sub("//.*", "", self.game.read(FILE)))[0]["effects"]

    def check(self):
        assert self.read() == self.effects
        for each in self.effects:
            mark = each["mark"]
            assert re.search(f'// above {mark}\n *{{[^\n]*"{mark}"', self.game.read(FILE))

    def wait_until_shown(self):
        """A field with a kept text shows that instead."""
        for at, effect in enumerate(self.effects):
            for name in ("mark", *NUMBERS):
                if (effect["mark"], name) not in self.kept:
                    shown = field(self.page, f"effects.{at}.{name}")
                    expect(shown).to_have_value(str(effect[name]))
        expect(self.page.locator(".effect")).to_have_count(len(self.effects))

    def edit_outside(self, target, name):
        effects = self.effects
        edit = self.random.choice(["insert", "insert", "move", "remove", "change", "conflict"])
        print("  outside:", edit)
        if edit == "insert" or len(effects) < 3:
            effects.insert(self.random.randint(0, len(effects)), self.new_effect())
        elif edit == "move":
            self.random.shuffle(effects)
        elif edit == "remove":
            effects.remove(
                self.random.choice([*effects, *[each for each in effects if each is target]])
            )
        elif edit == "change":
            self.random.choice(effects)[self.random.choice(NUMBERS)] = next(self.serials)
        else:
            target[name] = next(self.serials)
        self.write()

    def type(self):
        page, target = self.page, self.random.choice(self.effects)
        name = self.random.choice(NUMBERS)
        spot, before = (target["mark"], name), dict(target)
        if spot in self.kept:
            return
        text = str(next(self.serials)) + self.random.choice("00000x")
        print("type", text, "into", spot)
        field(page, f"effects.{self.effects.index(target)}.{name}").fill(text[:2])
        self.kept[spot] = text

        with contextlib.ExitStack() as stack:
            is_unnoticed = self.random.random() < 0.4
            if is_unnoticed:
                stack.enter_context(in_background(page))
            for _ in range(self.random.randint(0, 2)):
                self.edit_outside(target, name)
            if not is_unnoticed:
                self.wait_until_shown()
            if self.random.random() < 0.25:
                self.reload_and_return(text[:2])
            page.keyboard.type(text[2:])
            self.random.choice([self.press_enter, self.press_tab, self.click_elsewhere])()
            settle(page)

        is_storable = target in self.effects and target[name] == before[name] and text.isdigit()
        # An effect that has changed may also be one that the editor has to ask about.
        if is_storable and (target == before or self.read() != self.effects):
            target[name] = int(text)
            del self.kept[spot]

    def reload_and_return(self, text):
        print("  reload")
        self.page.reload()
        self.wait_until_shown()
        self.page.wait_for_function(
            """(text) => {
              const drafts = [...document.querySelectorAll("[data-draft]")];
              const own = drafts.find((each) => each.value == text);
              own?.focus();
              own?.setSelectionRange(text.length, text.length);
              return own;
            }""",
            arg=text,
        )

    def press_enter(self):
        self.page.keyboard.press("Enter")

    def press_tab(self):
        self.page.keyboard.press("Tab")

    def click_elsewhere(self):
        self.page.get_by_role("heading", level=1).click()

    def click(self):
        at = self.random.randrange(1, len(self.effects))
        target, above = self.effects[at], self.effects[at - 1]
        label = self.random.choice(
            ["Remove effects.{}", "Move effects.{} up", "effects.{}.is_wild"]
        )
        print("click", label.format(at))
        control = field(self.page, label.format(at)).element_handle()
        with in_background(self.page):
            if len(self.effects) < 3 or self.random.random() < 0.5:
                self.effects.insert(0, self.new_effect())
                self.write()
            is_double = "is_wild" not in label and self.random.random() < 0.5
            control.click(click_count=2 if is_double else 1)
            settle(self.page)
        if "is_wild" in label:
            target["is_wild"] = not target.get("is_wild")
            return
        self.effects.remove(target)
        if "Move" in label:
            self.effects.insert(self.effects.index(above), target)


@pytest.mark.parametrize("seed", os.environ.get("HOLM_EDITOR_SEEDS", "1 2").split())
def test_no_edit_is_lost_or_misplaced(game, page, seed):
    game.configure()
    schemas = {"spells": SPELL, "effects/burn": BURN}
    game.add_package(
        "magic", {f"schemas/{name}.schema.json": json.dumps(each) for name, each in schemas.items()}
    )
    session = Session(game, page, int(seed))
    session.write()
    editor = Editor(game)
    editor.show(page, "content/spells/spell")
    for _ in range(STEPS):
        session.wait_until_shown()
        session.random.choice([session.type, session.type, session.click])()
        session.check()

    editor.show(page, "problems")
    page.reload()
    expect(unstored(page)).to_have_count(len(session.kept))
    texts = [each.input_value() for each in unstored(page).get_by_role("textbox").all()]
    assert texts == list(session.kept.values())
    session.check()
