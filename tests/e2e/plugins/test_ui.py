"""Views, and the hud: docs/ui.md."""

import json
import random
import re

import numpy as np
import pytest
from pytest import approx

from fixtures.networks import Client
from fixtures.scenes import DARK, GREEN, mask_of
from fixtures.snippets import snippets, without_caption

SIZE = "width = 640\nheight = 360\n"


class Screen:
    """Of the village, which has money, items and actions."""

    def __init__(self, runner):
        self.runner = runner
        runner.game.copy("examples/village")

    def start(self, views=(), settings='ui = "hud"', flags=()):
        self.runner.game.write("data/views.json", json.dumps(views))
        ann = {
            "Player": {"name": "Ann {x}"},
            "Purse": {"coins": 12},
            "Bag": {"items": ["bread", "lantern"]},
            "Journal": {},
        }
        self.client = self.runner.set([ann], ["plugins/*"], settings, DARK, SIZE).start(*flags)
        self.client.step()
        [self.player] = self.client.query("Player").entities
        self.client.events("Draw")
        return self.client

    def draws(self):
        """Of one frame, without the shadows of texts."""
        self.client.events("Draw")
        self.client.step()
        return [draw for draw in self.client.events("Draw").tolist() if any(draw["color"][:3])]

    def texts(self):
        return list(dict.fromkeys(draw["text"] for draw in self.draws() if draw["text"]))

    def tap(self, *controls):
        for control in controls:
            self.client.set_input(**{control: 1})
            self.client.set_input(**{control: 0})

    def click(self, text):
        draw = next(each for each in self.draws() if each["text"] == text)
        self.client.set_input(mouse_x=(draw["x"] + 5) / 640 - 1, mouse_y=1 - (draw["y"] + 5) / 360)
        self.tap("mouse_left")

    def coins(self):
        return self.runner.values("Purse")[0]["coins"]


@pytest.fixture
def screen(runner):
    return Screen(runner)


def test_texts_bars_and_lists_follow_the_world(runner, screen):
    widgets = [
        {"text": "{Player.name} has {Purse.coins} at {square.Clock.hour:2} {{sic}"},
        {
            "kind": "bar",
            "value": "Purse.coins",
            "max": "48",
            "width": 400,
            "height": 40,
            "color": "#00ff00",
        },
        {"kind": "list", "value": "Bag.items", "heading": "Bag of {Bag.items}", "text": "a {.}"},
        {"text": "rich", "condition": "money > 20"},
        {"text": "{Bag.items[1]} {Bag.items[2]} {Purse.cions} {Prse.coins}"},
    ]
    client = screen.start([{"id": "main", "widgets": widgets}], 'ui = "main"')
    assert screen.texts() == [
        "Ann {x} has 12 at 12.00 {sic}",
        "Bag of 2",
        "a bread",
        "a lantern",
        "lantern" + " \N{EN DASH}" * 3,
    ]
    assert mask_of(runner.picture(), GREEN).sum() == approx(50 * 20, rel=0.05)
    client.set(screen.player, "Purse", {"coins": 36})
    assert "rich" in screen.texts()
    assert mask_of(runner.picture(), GREEN).sum() == approx(150 * 20, rel=0.05)
    said = runner.running.output
    assert (
        said.count('no field "cions"; did you mean "coins"?')
        == said.count('did you mean "Purse"?')
        == 1
    )

    runner.game.replace("data/views.json", '"rich"', '"wealthy"')
    screen.runner.wait_until(lambda: "wealthy" in screen.texts())


def test_buttons_choose_actions_and_effects_switch_the_view(screen):
    def going(text, **effect):
        return {"kind": "button", "text": text, "effects": [{"kind": "show_view", **effect}]}

    views = [
        {"id": "main", "widgets": [going("Shop", view="shop")]},
        {
            "id": "shop",
            "menu": True,
            "anchor": "center",
            "widgets": [{"kind": "actions", "group": "shop"}, going("Back")],
        },
    ]
    client = screen.start(views, 'ui = "main"')
    screen.click("Shop")
    assert screen.texts() == ["Buy a rope for 10", "Buy an anvil for 50", "Back"]
    assert client.call("content.test", {"player": screen.player, "condition": "ui.view == 'shop'"})[
        "holds"
    ]
    screen.click("Buy an anvil for 50")
    assert screen.coins() == 12
    screen.tap("key_up", "key_enter")
    assert screen.coins() == 2
    screen.runner.kill("ui")
    screen.tap("key_3")
    assert screen.texts() == ["Shop"]


def test_packages_contribute_from_data_and_code_and_the_game_picks_its_sidebar(runner, screen):
    def view(id, **more):
        return {"id": id, "widgets": [{"text": id}]} | more

    code = """
        import holm
        from deps.ui import View, Widget

        @holm.start
        def add(ctx: holm.Context) -> None:
            widgets = [Widget(text="coded")]
            ctx.commands.spawn(View(id="coded", into="hud", order=-1, widgets=widgets))
    """
    loop = {"id": "loop", "into": "hud", "widgets": [{"kind": "panel", "view": "hud"}]}
    views = [
        view("listed", into="hud"),
        view("corner", into="hud", anchor="bottom_right"),
        view("side"),
        loop,
    ]
    runner.game.add_package(
        "extra", {"plugin.py": code, "data/views.json": json.dumps(views)}, deps=["ui"]
    )
    screen.start(settings='ui = "hud"\n[options.ui]\nsidebar = "side"')
    assert screen.texts() == ["side", "100 / 100", "coded", "listed", "corner"]
    places = {draw["text"]: (draw["x"] + draw["width"], draw["y"]) for draw in screen.draws()}
    assert places["side"] == approx((1280 - 16, 16))
    assert places["corner"] == approx((1280 - 280 - 16, 720 - 16 - 25))

    runner.game.holm("rename", "views", "side", "aside")
    assert 'sidebar = "aside"' in runner.game.read("game.toml")
    runner.game.replace("game.toml", '"hud"', '"hdu"')
    assert 'no "hdu" in views; did you mean "hud"?' in runner.game.holm("check", status=1).output


def test_f3_shows_each_plugins_language_state_restarts_and_time(runner, screen):
    screen.start()
    assert screen.texts() == ["100 / 100"]
    runner.kill("goods")
    screen.tap("key_f3")

    def row_of(name):
        draws = [draw for draw in screen.draws() if draw["text"]]
        heights = {draw["y"] for draw in draws if draw["text"] == name}
        return list({draw["x"]: draw["text"] for draw in draws if draw["y"] in heights}.values())

    assert screen.runner.wait_until(lambda: row_of("goods"))[:4] == [
        "goods",
        "Python",
        "running",
        "1",
    ]
    assert row_of("input")[:4] == ["input", "C++", "running", "0"]
    screen.runner.wait_until(lambda: float(row_of("input")[4]) > 0)
    screen.tap("key_f3")
    assert screen.texts() == ["100 / 100"]


def test_the_pause_menu_stops_the_game_and_keeps_its_keys_to_itself(runner, screen):
    client = screen.start()
    client.resume()
    client.events("Pressed")
    screen.tap("key_escape")
    screen.runner.wait_until(lambda: client.status().paused)
    assert np.count_nonzero(runner.picture()[120:240, 250:390]) > 10_000
    screen.tap("key_space", "key_enter")
    runner.running.wait_for_ticks(3)
    assert "jump" not in client.events("Pressed")["action"]

    screen.tap("key_escape")
    screen.runner.wait_until(lambda: client.status().paused)
    client.resume()
    runner.running.wait_for_ticks(3)
    assert screen.texts() == ["100 / 100"]


def test_the_manuals_views_work(screen):
    samples = snippets("views")
    screen.start([view for sample in samples for view in json.loads(without_caption(sample))])
    assert "12 coins" in screen.texts()
    assert "cannot show" not in screen.runner.running.output


def test_the_manuals_settings_show_a_sidebar(screen):
    [settings] = snippets("ui-settings")
    screen.start([{"id": "bag", "widgets": [{"text": "in the bag"}]}], settings)
    assert "in the bag" in screen.texts()


def test_what_chooses_a_button_does_not_reach_the_game(runner, screen):
    buy = {"kind": "button", "text": "Pay", "effects": [{"kind": "pay", "coins": 1}]}
    leave = {"kind": "button", "text": "Leave", "closes": True}
    shop = {"id": "shop", "into": "hud", "key": "key_b", "anchor": "center", "menu": True}
    client = screen.start([shop | {"widgets": [buy, leave]}])
    client.events("Pressed")

    def pressed():
        client.step()
        return list(client.events("Pressed")["action"])

    screen.tap("key_b")
    screen.click("Pay")
    screen.tap("pad_south", "key_e")
    assert (pressed(), screen.coins()) == (["interact"], 10)

    # The button is gone by the next tick.
    screen.click("Leave")
    runner.kill("ui")
    assert pressed() == []
    screen.tap("mouse_left", "pad_south")
    assert pressed() == ["attack", "jump"]


def test_of_the_clicks_in_one_tick_just_those_beside_a_button_reach_the_game(runner, screen):
    code = """
        import holm
        from deps.input import FrameInput, Pressed

        @holm.on(Pressed)
        def tick(ctx: holm.Context, pressed: Pressed) -> None:
            print("tick", ctx.tick)

        @holm.system(tick=holm.Frame(), reads=[FrameInput])
        def frame(ctx: holm.Context) -> None:
            for player in ctx.resource(FrameInput)["players"]:
                for _ in range(player.actions["attack"].pressed):
                    print("frame", ctx.tick - 1)
    """
    runner.game.add_package("watcher", {"plugin.py": code}, deps=["input"])
    button = {"kind": "button", "text": "Nothing", "width": 300, "height": 100}
    runner.game.write(
        "data/views.json", json.dumps([{"id": "main", "anchor": "center", "widgets": [button]}])
    )
    runner.set([], ["plugins/*"], 'ui = "main"')
    rng = random.Random(1)
    clicks = sorted((rng.randrange(1, 20), rng.random()) for _ in range(40))
    clicks = [(tick, rng.choice([0, 0.9])) for tick, _ in clicks]
    script = "".join(f"{tick} axis mouse_x {x}\n{tick} tap mouse_left\n" for tick, x in clicks)
    script = runner.game.write("play.txt", "0 axis mouse_y 0\n" + script)
    said = runner.game.holm("run", "--headless", "--ticks", 21, "--input", script).output
    for reader in ("tick", "frame"):
        seen = [int(tick) for tick in re.findall(rf"{reader} (\d+)", said)]
        assert seen == [tick for tick, x in clicks if x]


def test_a_list_past_its_limit_is_reported_once(runner, screen):
    widgets = [{"kind": "list", "value": "Bag.items"}]
    client = screen.start([{"id": "main", "widgets": widgets}], 'ui = "main"')
    client.set(screen.player, "Bag", {"items": [str(n) for n in range(1001)]})
    assert screen.texts() == [str(n) for n in range(1000)]
    assert runner.close().count("only the first 1000 elements of Bag.items") == 1


def test_a_short_name_means_the_games_own_type(runner, screen):
    code = """
        import holm

        @holm.resource
        class Health:
            current: holm.i32 = 7
    """
    runner.game.add_package("zoo", {"plugin.py": code})
    runner.game.write("build/own-packages", "zoo\n")
    text = "{Health.current} {player.Health.current:0}"
    screen.start([{"id": "main", "widgets": [{"text": text}]}], 'ui = "main"')
    assert screen.texts() == ["7 100"]


def test_a_clients_click_on_a_button_is_no_attack_on_the_server(runner):
    button = {"kind": "button", "text": "Nothing", "width": 300, "height": 100}
    runner.game.write(
        "data/views.json", json.dumps([{"id": "main", "anchor": "center", "widgets": [button]}])
    )
    server = runner.set([], ["net"], 'ui = "main"').start("--headless", "--serve", 0)
    port = runner.wait_until(lambda: server.resource("NetServer")["port"])
    guest = Client(runner.game, port, "Bea")
    guest.until(lambda: guest.game.resource("Buttons")["areas"])
    server.events("Pressed")
    guest.game.set_input(mouse_x=0, mouse_y=0, mouse_left=1)
    guest.game.set_input(mouse_left=0, key_e=1)
    guest.game.set_input(mouse_x=0.9, mouse_left=1)
    guest.game.set_input(key_space=1)
    pressed = []
    runner.wait_until(
        lambda: pressed.extend(server.events("Pressed")["action"]) or "jump" in pressed
    )
    assert pressed == ["interact", "attack", "jump"]
