"""Collections as typed resources: how they are built, checked, filled and reloaded."""

import pytest

from fixtures.inn_game import open_inn

pytestmark = pytest.mark.usefixtures("games_environment")


@pytest.fixture
def inn_game(built_game):
    return built_game("tests/e2e/games/inn")


def builds_of(game):
    return sorted(game.path.glob("build/packages/*/*"))


def test_records_are_typed_with_references_resolved(inn_game):
    with open_inn(inn_game) as inn:
        assert inn.records() == [
            {"id": "rope", "price": 5, "made_of": {"id": "", "index": -1}},
            {"id": "ladder", "price": 20, "made_of": {"id": "rope", "index": 0}},
        ]
        assert inn.records("ItemsTavern") == [
            {"id": "rope", "mana": 0.5},
            {"id": "ladder", "mana": 3},
        ]
        # content.Offers is a message of the plugin's own.
        tea, water = inn.records("Offers_")
        assert tea == {
            "id": "thé",
            "is_secret": True,
            "mood": "calm",
            "size": {"cups": 9007199254740993},
            "needs": [{"id": "ladder", "index": 1}, {"id": "rope", "index": 0}],
            "stock": [{"name": "ladder", "value": 2, "index": 1}],
            "notes": '[1,"two"]',
            "when": "money > 1",
            "then": [
                {
                    "kind": "give_item",
                    "fields": [
                        {"name": "count", "text": "1", "number": 1},
                        {"name": "item", "text": "ladder", "number": 0},
                    ],
                }
            ],
        }
        assert (water["size"], water["needs"], water["notes"]) == ({"cups": 0}, [], "")
        inn.client.step()
        diary = inn.client.resource("Diary")
        assert diary == {"loaded": ["actions", "items", "offers"], "items_at_start": 2}


def test_the_last_good_content_stays(inn_game):
    game = inn_game
    with open_inn(game) as inn:
        game.replace("data/items.json", '"price": 5', '"price": 6')
        inn.wait_until(lambda: inn.prices()["rope"] == 6)
        inn.client.step()
        assert inn.client.resource("Diary")["loaded"][3:] == ["items"]

        game.replace("data/items.json", '"price": 6', '"price": "seven"')
        inn.wait_for_log("the last good content stays")
        assert "data/items.json:2: " in inn.log
        inn.kill()
        assert inn.test(inn.bob, "has_item('rope')")["holds"]
        inn.client.reset()
        assert inn.prices() == {"rope": 6, "ladder": 20}

        # A record that comes first moves the others, also for the collections that name them.
        game.replace("data/items.json", '"seven"', "7")
        game.replace("data/items.json", "[", '[{ "id": "nail" },')
        inn.wait_until(lambda: inn.prices() == {"nail": 1, "rope": 7, "ladder": 20})
        assert inn.records("Offers_")[0]["needs"][0] == {"id": "ladder", "index": 2}

        game.replace("plugins/bag/schemas/words.json", "{", "{{")
        inn.wait_for_log("plugins/bag/schemas/words.json has changed")
        inn.kill()
        assert inn.test(inn.client.query("Purse").entities[1], "has_item('rope')")["holds"]


def test_a_recording_has_the_edits_and_a_save_takes_the_present_content(inn_game):
    game = inn_game
    game.replace("scenes/start.json", '"Guest": {}', '"Guest": { "every": 1 }')
    with open_inn(game, "--record", game.path / "edit.rec") as inn:
        inn.client.step(2)
        game.replace("data/items.json", '"price": 5', '"price": 100')
        inn.wait_until(lambda: inn.prices()["rope"] == 100)
        inn.client.step(1)
        assert inn.client.query("Bag")["Bag"]["worth"][0] == 110
        inn.client.save(game.path / "dear.save")
        played = inn.client.status().hash
    game.replace("data/items.json", '"price": 100', '"price": 5')
    report, _ = game.play(3, "--input", game.path / "edit.rec")
    assert report["hash"] == played
    _, entities = game.play(1, "--load", game.path / "dear.save")
    assert entities[0]["bag.Bag"]["worth"] == 115


def test_a_watch_builds_for_a_schema_but_not_for_data(inn_game):
    game = inn_game
    with open_inn(game, "--watch") as inn:
        inn.wait_for_log("Watching for changes")
        before = builds_of(game)
        game.replace("plugins/tavern/data/offers.json", '"water"', '"milk"')
        inn.wait_until(lambda: inn.records("Offers_")[1]["id"] == "milk")
        game.holm("build")
        assert builds_of(game) == before
        assert all(plugin.swaps == 0 for plugin in inn.client.status().plugins.values())

        weight = '"weight": { "type": "number", "default": 2.5 }, "price"'
        game.replace("plugins/bag/schemas/items.schema.json", '"price"', weight)
        inn.wait_until(lambda: inn.client.status().plugins["bag"].swaps == 1)
        inn.wait_until(lambda: [record.get("weight") for record in inn.records()] == [2.5, 2.5])
        assert inn.client.status().plugins["wallet"].swaps == 0


def test_an_idle_tick_runs_nothing_of_content(inn_game):
    inn_game.play(20, "--trace", inn_game.path / "trace.json")
    trace = inn_game.read("trace.json")
    assert trace.count('"tavern.shop"') == 20
    assert trace.count('"content.') == trace.count('"content.create"') + 1  # Its start hook.


def test_faulty_content_refuses_the_game(inn_game):
    inn_game.replace("data/actions.json", '"item": "rope"', '"item": "rpoe"')
    errors = inn_game.holm("run", "--ticks", 1, status=1).errors
    assert "data/actions.json:3: " in errors
    assert 'did you mean "rope"?' in errors

    inn_game.replace("plugins/bag/schemas/items.schema.json", '"items" }', '"items" },')
    errors = inn_game.holm("run", "--ticks", 1, status=1).errors
    assert "plugins/bag/schemas/items.schema.json:" in errors
    assert "Traceback" not in errors


def test_what_schemas_promise_must_be_in_the_plugins(inn_game):
    game = inn_game
    game.replace("plugins/bag/plugin.py", "def give_item", "def give_items")
    game.replace("plugins/bag/plugin.py", "(reads=[Bag])", "(writes=[Bag])")
    game.replace("plugins/tavern/plugin.py", "content.EchoEffect", "content.CollapseEffect")
    game.replace("plugins/tavern/schemas/words.json", '"number"', '"integer"')
    game.replace("plugins/wallet/schemas/words.json", "Purse.coins", "Purse.coin")
    for command in (["run", "--ticks", 1], ["check"]):
        result = game.holm(*command, status=1)
        for line in [
            'give_item.schema.json:1: the effect "give_item" needs the system bag.give_item, and',
            'words.json:1: the word "has_item(item)" needs bag.has_item, which changes the world',
            "needs tavern.echo, which takes content.CollapseEffect",
            "reads tavern.Clock.hour, which is not an integer",
            'there is no field "coin"; did you mean "coins"?',
        ]:
            assert line in result.output + result.errors


def test_a_packages_unit_tests_have_the_content(inn_game):
    inn_game.write(
        "plugins/bag/tests/test_bag.py",
        """
        from deps import content
        from holm.testing import TestGame
        from plugin import Bag

        def test_a_rope_is_worth_its_price():
            with TestGame() as game:
                who = game.spawn(Bag())
                rope = content.Effect("give_item", [content.EffectField("item", "rope")])
                game.send(content.Apply(who, [rope]))
                game.step()
                assert game.get(who, Bag).worth == 5
                assert not hasattr(content, "PayEffect")
        """,
    )
    assert "1 passed" in inn_game.holm("test", "bag").output


def test_content_joins_only_a_game_that_has_some(game):
    game.configure()
    game.write("data/levels.json", "not even JSON")
    assert game.play(1)[0]["plugins"] == {}
    assert not (game.path / "build/content").exists()

    (game.path / "data/levels.json").unlink()
    game.write("data/actions.json", '[{ "id": "wave", "group": "main", "text": "Wave" }]')
    assert list(game.play(1)[0]["plugins"]) == ["content"]
