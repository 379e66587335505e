"""The editor's benchmark, for ./dev bench. docs/performance.md has the method."""

import json
import sys
import time
from statistics import median

from holm import control
from shipped import report

from fixtures.editors import Editor, chromium, enter, field
from fixtures.games import scratch_game
from fixtures.hive_game import fill_hive


def milliseconds(page, act, text):
    """Until the page has the text. It is looked for before each picture."""
    begun = time.perf_counter()
    act()
    page.wait_for_function("(text) => document.body.textContent.includes(text)", arg=text)
    return (time.perf_counter() - begun) * 1000


def open_and_edit(game, browser, n):
    """With a new server, which has yet to read the files."""
    editor, page = Editor(game), browser.new_page()
    opening = milliseconds(page, lambda: editor.show(page, "content/items"), "10,000 of 10,000")
    editor.show(page, "content/items/item-5000")
    field(page, "name").wait_for()
    saving = milliseconds(page, lambda: enter(page, "name", f"new {n}"), f"item-5000 new {n}")
    page.close()
    return opening, saving


def content(game, browser):
    game.copy("examples/village")
    more = [{"id": f"item-{n}", "name": f"thing {n}", "weight": n % 9} for n in range(9996)]
    game.write("data/items/more.json", json.dumps(more, indent=2))
    opening, saving = map(
        median, zip(*[open_and_edit(game, browser, n) for n in range(5)], strict=True)
    )
    met = report("editor: open 10,000 records", f"{opening:.0f} ms", "1000 ms", opening < 1000)
    report("  store a field, and list them again", f"{saving:.0f} ms")
    return met


def inspector(game, browser):
    fill_hive(game)
    game.replace("game.toml", "bees = 250", "bees = 999999")
    game.start()
    editor, page = Editor(game), browser.new_page()
    opening = milliseconds(page, lambda: editor.show(page, "entities"), "of 1,000,000")
    report("editor: list 1,000,000 entities of a running game", f"{opening:.0f} ms")
    search = field(page, "Component, text or id")
    report(
        "  find one by a text",
        f"{milliseconds(page, lambda: search.fill('beat'), '1 of 1'):.0f} ms",
    )
    search.fill("bee")
    page.locator(".rows li").nth(1).click()
    with control.attach(game.path) as client:
        before = client.status().tick
        time.sleep(5)
        report(
            "  ticks in a second, while it is watched", f"{(client.status().tick - before) / 5:.1f}"
        )
    return True


def run(part, browser):
    with scratch_game() as game:
        return part(game, browser)


if __name__ == "__main__":
    with chromium() as browser:
        sys.exit(not all([run(content, browser), run(inspector, browser)]))
