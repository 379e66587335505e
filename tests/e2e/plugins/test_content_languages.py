"""A package in each language adds a collection, an effect and words, unknown to the engine.

For the noun "ore", the collection is `ores`. The effect `gain_ore` adds a record's worth to the
player's `Ore.total`, and then refuses or crashes if told to. One word reads that total, and the
package computes another.
"""

import json

import pytest
from holm import control

from fixtures.probes import CARGO

CPP = """
    #include <cstdlib>
    #include <deps/content.hpp>
    #include <holm/holm.hpp>

    using namespace deps::content;

    struct Ore { std::int64_t total = 0; };
    HOLM_COMPONENT(Ore, total);

    HOLM_PLUGIN(plugin) {
      plugin.system("gain_ore", {.tick = holm::Manual()},
                    [](const GainOreEffect& effect, holm::Context& ctx, holm::Query<Ore> held,
                       holm::Resource<const Ores> ores) {
        held.get(effect.player)->total += ores->records[effect.what.index].worth;
        if (effect.then == "refuse") ctx.refuse("no more ore");
        if (effect.then == "crash") std::abort();
      });
      plugin.system("ore_worth", {.tick = holm::Manual()},
                    [](const OreWorthWord& word, holm::Resource<const Ores> ores) {
        return NumberAnswer{static_cast<double>(ores->records[word.what.index].worth)};
      });
    }
"""

RUST = """
    use deps::content::{GainHerbEffect, HerbWorthWord, Herbs, NumberAnswer};
    use holm::prelude::*;

    #[derive(Component, Clone, Copy, Default)]
    #[repr(C)]
    struct Herb { total: i64 }

    fn worth(all: &Herbs, index: i32) -> i64 {
        all.records.get(index as usize).unwrap().worth
    }

    #[system(manual)]
    fn gain_herb(effect: &GainHerbEffect, ctx: &Context, mut held: Query<&mut Herb>,
                 all: Res<Herbs>) {
        held.get_mut(effect.player).unwrap().total += worth(&all, effect.what.index);
        match &*effect.then.to_string() {
            "refuse" => ctx.refuse("no more herb"),
            "crash" => std::process::abort(),
            _ => {}
        }
    }

    #[system(manual)]
    fn herb_worth(word: &HerbWorthWord, all: Res<Herbs>) -> NumberAnswer {
        NumberAnswer { value: worth(&all, word.what.index) as f64 }
    }

    holm::main!();
"""

PYTHON = """
    import os

    import holm
    from deps.content import GainSongEffect, NumberAnswer, Songs, SongWorthWord

    @holm.component
    class Song:
        total: int = 0

    @holm.manual(reads=[Songs], writes=[Song])
    def gain_song(ctx: holm.Context, effect: GainSongEffect) -> None:
        record = ctx.resource(Songs)["records"][effect.what.index]
        ctx.get(Song, effect.player)["total"] += record.worth
        if effect.then == "refuse":
            ctx.refuse("no more song")
        if effect.then == "crash":
            os.abort()

    @holm.manual(reads=[Songs])
    def song_worth(ctx: holm.Context, word: SongWorthWord) -> NumberAnswer:
        return NumberAnswer(ctx.resource(Songs)["records"][word.what.index].worth)
"""

CODE = {
    "ore": {"ore.cpp": CPP},
    "herb": {"Cargo.toml": CARGO, "src/main.rs": RUST},
    "song": {"plugin.py": PYTHON},
}
COMPUTED = {"ore": "ore_worth(what)", "herb": "herb.{what}.worth", "song": "song.worth(what)"}
WORTH = {"ore": 2, "herb": 30, "song": 400}
NOTHING = dict.fromkeys(CODE, 0)

# It holds only until the action has been taken once.
FIRST_TIME = (
    "ore_total + herb_total + song_total == 0"
    " && ore_worth('fine') + herb.fine.worth + song.worth(\"fine\") == 432"
)


def schemas(noun):
    what = {"what": {"type": "string", "x-ref": f"{noun}s"}}
    record = {"id": {"type": "string"}, "worth": {"type": "integer", "default": 1}}
    then = {"then": {"type": "string", "enum": ["stop", "refuse", "crash"], "default": "stop"}}
    return {
        f"{noun}s.schema.json": {"type": "object", "properties": record},
        f"effects/gain_{noun}.schema.json": {"type": "object", "properties": what | then},
        "words.json": {
            f"{noun}_total": {"type": "integer", "field": f"{noun.title()}.total"},
            COMPUTED[noun]: {"type": "number", "parameters": what},
        },
    }


def action(last, then):
    """Its list crosses all three plugins, and ends in that of `last`."""
    effects = [{"kind": f"gain_{noun}", "what": "fine"} for noun in CODE if noun != last]
    effects.append({"kind": f"gain_{last}", "what": "fine", "then": then})
    named = {"id": f"{last}_{then}", "group": last, "text": then}
    return named | {"condition": FIRST_TIME, "effects": effects}


def fill(game):
    game.configure(entities=[{"components": {noun.title(): {} for noun in CODE}}])
    for noun, code in CODE.items():
        files = {f"schemas/{name}": json.dumps(value) for name, value in schemas(noun).items()}
        game.add_package(noun, code | files | {f"data/{noun}s.json": '[{"id": "plain"}]'})
        game.write(f"data/{noun}s.json", json.dumps([{"id": "fine", "worth": WORTH[noun]}]))
    actions = [action(noun, then) for noun in CODE for then in ("stop", "refuse", "crash")]
    game.write("data/actions.json", json.dumps(actions, indent=1))


@pytest.fixture
def game(built_game):
    return built_game("content-languages", fill)


class Table:
    """The running game, paused, with its one player."""

    def __init__(self, game):
        self.running = game.start("--headless")
        self.control = control.attach(game.path, strict=False)
        self.control.step()
        [self.player] = map(int, self.control.query("Ore").entities)

    def totals(self):
        return {noun: self.control.query(noun.title())[noun.title()]["total"][0] for noun in CODE}

    def choose(self, name):
        """Gives the systems that refused, each with its reason."""
        self.control.events("content.Refused")
        self.control.send("content.Choose", {"player": self.player, "action": name})
        self.control.step(5)
        refusals = self.control.events("content.Refused")
        return dict(zip(refusals["system"], refusals["reason"], strict=True))

    def enabled(self, group):
        offers = self.control.call("content.offers", {"player": self.player, "group": group})
        return [offer["enabled"] for offer in offers["actions"]]


def test_a_list_applies_in_all_three_plugins_or_in_none(game):
    table = Table(game)
    for noun in CODE:
        assert table.choose(f"{noun}_refuse") == {f"{noun}.gain_{noun}": f"no more {noun}"}
        assert table.totals() == NOTHING
    assert table.enabled("ore") == [True] * 3

    assert table.choose("song_stop") == {}
    assert table.totals() == WORTH
    assert table.enabled("ore") == [False] * 3
    assert len(table.choose("song_stop")) == 1
    assert table.totals() == WORTH
    table.running.stop()


@pytest.mark.parametrize("noun", CODE)
def test_a_third_effect_that_crashes_for_good_undoes_the_first_two(game, noun):
    table = Table(game)
    assert list(table.choose(f"{noun}_crash")) == [f"{noun}.gain_{noun}"]
    assert table.totals() == NOTHING
    restarted = {
        name for name, each in table.running.status()["plugins"].items() if each["restarts"]
    }
    assert restarted == {noun}
    table.running.stop(status=3)


def test_check_finds_a_typo_in_each_vocabulary(game):
    game.holm("check")
    lines = []
    for noun in CODE:
        use = COMPUTED[noun].replace("{what}", "fnie").replace("what", "'fnie'")
        for mistake in (
            {"effects": [{"kind": f"gain_{noun}", "what": "fnie"}]},
            {"effects": [{"kind": f"gian_{noun}"}]},
            {"condition": f"{use} > 0"},
            {"condition": f"0 < {noun}_totl"},
        ):
            lines.append(json.dumps({"id": f"a{len(lines)}", "group": "", "text": ""} | mistake))
        game.write(f"data/{noun}s/more.json", '[{"id": "fine"}, {"id": "odd", "worth": "much"}]')
    game.write("data/actions/typos.json", "[" + ",\n".join(lines) + "]")

    result = game.holm("check", status=1)
    report = (result.output + result.errors).splitlines()
    for index, noun in enumerate(CODE):
        for line, meant in enumerate(
            ["fine", f"gain_{noun}", "fine", f"{noun}_total"], 4 * index + 1
        ):
            [found] = [
                each for each in report if each.startswith(f"data/actions/typos.json:{line}:")
            ]
            assert f'did you mean "{meant}"?' in found
        assert sum(f"data/{noun}s/more.json:1" in each for each in report) == 2


def test_rename_reaches_effects_and_conditions_and_the_game_plays_on(game):
    before = game.read("data/actions.json")
    for noun in CODE:
        game.holm("rename", f"{noun}s", "fine", f"très-{noun}")
    renamed = json.loads(game.read("data/actions.json"))[0]
    assert [effect["what"] for effect in renamed["effects"]] == [
        "très-herb",
        "très-song",
        "très-ore",
    ]
    assert renamed["condition"].endswith(
        """ore_worth('très-ore') + herb['très-herb'].worth + song.worth("très-song") == 432"""
    )

    table = Table(game)
    assert table.choose("ore_stop") == {}
    assert table.totals() == WORTH
    table.running.stop()

    for noun in CODE:
        game.holm("rename", f"{noun}s", f"très-{noun}", "fine")
    assert game.read("data/actions.json") == before
