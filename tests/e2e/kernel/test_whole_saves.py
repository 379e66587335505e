"""A save that reports success holds everything, and loads: docs/saves.md."""

import shutil

import pytest

from fixtures.fault_injection import (
    Played,
    count,
    full_disk,
    kernel_of,
    lab,
    peak_mib,
    write_plugin,
)
from fixtures.probes import CARGO, LANGUAGES

DIARY = """
    diary = "new"

    @holm.save
    def save(ctx):
        if Path("fail").exists():
            raise OSError("no ink")
        if Path("hang").exists():
            time.sleep(999)
        return "kept"

    @holm.load
    def load(ctx, state: str):
        print("loaded", state)

    @holm.on(holm.SaveOutcome)
    def hear(ctx, outcome):
        print("outcome", outcome.path, outcome.saved, outcome.reason, flush=True)

    @holm.system(writes=[Tally])
    def add(ctx):
        ctx.resource(Tally)["count"] += 1
        if ctx.tick == 2 and "SLOT" in os.environ:
            ctx.save(os.environ["SLOT"])
"""


@pytest.mark.parametrize("accident", ["fail", "hang"])
def test_a_save_hook_that_fails_fails_the_save_and_the_game_hears_it(game, accident):
    slot = lab(game, DIARY, deadline="1s", startup="3s").write("slot", "the good save")
    game.write(accident, "")
    running = game.start(env={"SLOT": "slot"})
    running.wait_for_text("outcome slot False")
    assert "lab.save" in running.output
    assert slot.read_text() == "the good save"

    (game.path / accident).unlink()
    running.holm("save", slot)
    running.wait_for_text("slot True")
    running.stop(1)
    assert "loaded kept" in Played(game, 1, "--load", slot).output


def test_a_save_makes_its_folder(game):
    Played(lab(game, DIARY), 4, "--save", game.path / "a/b/exit", env={"SLOT": "c/d/slot"})
    assert Played(game, 1, "--load", game.path / "c/d/slot").count == 4
    assert Played(game, 1, "--load", game.path / "a/b/exit").count == 5


def test_a_full_disk_fails_the_save_and_leaves_nothing_behind(game):
    running = lab(game, DIARY).start("--paused")
    slot = game.path / "saves/slot"
    running.holm("save", slot)
    good = slot.read_bytes()
    running.holm("step", 1)
    with full_disk(running):
        errors = running.holm("save", slot, status=1).errors
    assert f"cannot write {slot}" in errors
    assert list(slot.parent.iterdir()) == [slot]
    assert slot.read_bytes() == good
    running.holm("step", 1)
    assert count(running) == 2


def test_a_shared_list_is_saved_and_loaded_once(game):
    source = """
        @holm.component
        class Route:
            stops: list[int] = tuple(range(2048))

        @holm.start
        def begin(ctx):
            ctx.commands.spawn_batch(80_000, Route)

        @holm.system(reads=[Route])
        def look(ctx):
            print("stops", {sum(routes["stops"][-1]) for routes in ctx.query(Route)}, flush=True)
    """
    slot = game.path / "slot"
    lab(game, source).holm("run", "--ticks", 1, "--save", slot)
    running = game.start("--paused", "--load", slot)
    running.holm("step", 1)
    running.holm("save", slot)
    running.wait_for_text(f"stops {{{sum(range(2048))}}}")
    # Copies would take 1,250 MiB.
    assert peak_mib(kernel_of(running)) < 200


BAG = """
    @holm.struct
    class Item:
        weight: int = 1
        {}

    @holm.component
    class Bag:
        items: list[Item] = ()
"""


def test_what_an_element_of_a_list_lacks_takes_its_default(game):
    bag = {"components": {"lab.Bag": {"items": [{"weight": 5}, {}]}}}
    played = Played(lab(game, BAG.format(""), [bag]), 1, "--save", game.path / "slot")
    assert played.entities == [{"lab.Bag": {"items": [{"weight": 5}, {"weight": 1}]}}]
    write_plugin(game, BAG.format('label: str = "plain"'))
    [loaded] = Played(game, 1, "--load", game.path / "slot").entities
    assert [item["label"] for item in loaded["lab.Bag"]["items"]] == ["plain", "plain"]


STATE = """
    @holm.struct
    class Notes:
        {fields}

    @holm.save
    def save(ctx):
        return Notes(40)

    @holm.load
    def load(ctx, state: Notes):
        print("loaded", vars(state))
"""


def test_private_state_migrates_by_name_and_is_never_dropped(game):
    slot = game.path / "slot"
    Played(lab(game, STATE.format(fields="pages: holm.i16 = 0")), 1, "--save", slot)
    fields = 'ink: int = 3; sheets: int = holm.field(default=0, formerly="pages")'
    write_plugin(game, STATE.format(fields=fields))
    assert "loaded {'ink': 3, 'sheets': 40}" in Played(game, 1, "--load", slot).output

    write_plugin(game, STATE.format(fields="ink: int = 3"))
    assert "pages" in game.holm("run", "--ticks", 1, "--load", slot, status=1).errors


# Each has a first and a second edition, whose start hooks stand in another order.
COMPILED = {
    "cpp": """
        #include <holm/holm.hpp>
        #include <cstdio>
        struct Notes { FIELDS };
        HOLM_STRUCT(Notes, NAMES);
        HOLM_PLUGIN(plugin) {
          plugin.save([] { return Notes{40}; });
          plugin.load([](const Notes& notes) { std::printf("loaded %d\\n", int(SUM)); });
          EXTRA
          plugin.start("land", [] { std::puts("made land"); });
        }
    """,
    "rust": """
        use holm::prelude::*;
        #[derive(Message, Clone, Copy, Default)]
        #[repr(C)]
        struct Notes { FIELDS }
        #[hook(save)]
        fn save() -> Notes { Notes { pages: 40, ..Default::default() } }
        #[hook(load)]
        fn load(notes: Saved<Notes>) { println!("loaded {}", SUM); }
        EXTRA
        #[hook(start)]
        fn land() { println!("made land"); }
        holm::main!();
    """,
}
EDITIONS = {
    "cpp": [
        {"FIELDS": "std::int16_t pages = 0, blots = 0;", "NAMES": "pages, blots"},
        {
            "FIELDS": "std::int64_t pages = 0, ink = 0;",
            "NAMES": "pages, ink",
            "EXTRA": """plugin.migrate([](Notes& now) { now.ink = 2; });
                        plugin.start("sky", [] { std::puts("made sky"); });""",
        },
    ],
    "rust": [
        {"FIELDS": "pages: i16, blots: i16"},
        {
            "FIELDS": "ink: i64, pages: i64",
            "EXTRA": """#[hook(migrate)] fn carry(now: &mut Notes) { now.ink = 2; }
                        #[hook(start)] fn sky() { println!("made sky"); }""",
        },
    ],
}


@pytest.mark.parametrize("language", COMPILED)
def test_compiled_plugins_migrate_their_state_and_know_their_start_hooks(game, language):
    def write(words):
        source = COMPILED[language]
        for word, text in words.items():
            source = source.replace(word, text)
        game.write(f"plugins/probe/{LANGUAGES[language][0]}", source)

    first, second = EDITIONS[language]
    game.add_package("probe", {"Cargo.toml": CARGO} if language == "rust" else {})
    game.configure()
    write({"EXTRA": "", "SUM": "notes.pages"} | first)
    Played(game, 1, "--save", game.path / "slot")
    write({"SUM": "notes.pages + notes.ink"} | second)
    lines = Played(game, 1, "--load", game.path / "slot").output.splitlines()
    assert [line.split()[-2:] for line in lines] == [["loaded", "42"], ["made", "sky"]]


def start_hooks(*names):
    hook = "@holm.start\ndef {0}(ctx):\n    print('made {0}')\n"
    return "".join(map(hook.format, names))


@pytest.mark.parametrize(
    "hooks, made",
    [(["sea", "land"], []), (["sky", "land", "sea"], ["sky"]), (["sea"], [])],
)
def test_start_hooks_are_known_by_name_wherever_they_stand(game, hooks, made):
    Played(lab(game, start_hooks("land", "sea")), 1, "--save", game.path / "slot")
    write_plugin(game, start_hooks(*hooks))
    lines = Played(game, 1, "--load", game.path / "slot").output.splitlines()
    assert [line.split()[-1] for line in lines] == made


def test_transient_components_leave_the_order_of_a_loaded_game_alone(game):
    source = """
        @holm.component
        class Runner:
            place: int = 0

        @holm.component(transient=True)
        class Glow:
            pass

        @holm.start
        def begin(ctx):
            for n in range(9):
                ctx.commands.spawn(Runner(), *[Glow()] * (n % 3 == 1))

        @holm.system(writes=[Runner, Tally], commands=True)
        def rank(ctx):
            tally = ctx.resource(Tally)
            for entities, runners in ctx.query(holm.Entity, Runner):
                for row in range(len(runners)):
                    tally["count"] += 1
                    runners["place"][row] = tally["count"]
            if ctx.tick == 4:
                ctx.commands.despawn(ctx.query(Runner).entities()[0])
    """
    Played(lab(game, source), 3, "--save", game.path / "slot")
    assert Played(game, 4, "--load", game.path / "slot").hash == Played(game, 7).hash


PURSE = """
    @holm.component({options})
    class {name}:
        coins: int = 0

    @holm.start
    def begin(ctx):
        ctx.commands.spawn({name}(12))
"""


def test_a_renamed_type_is_named_at_load_and_a_late_formerly_brings_it_back(game):
    slot = game.path / "slot"
    Played(lab(game, PURSE.format(name="Purse", options="")), 1, "--save", slot)
    write_plugin(game, PURSE.format(name="Wallet", options=""))
    assert "lab.Purse" in Played(game, 1, "--load", slot, "--save", slot).errors
    write_plugin(game, PURSE.format(name="Wallet", options='formerly="Purse"'))
    played = Played(game, 1, "--load", slot)
    assert played.entities == [{"lab.Wallet": {"coins": 12}}]
    assert "no longer declares" not in played.errors


def test_a_renamed_package_keeps_its_data_its_state_and_its_start(game):
    source = PURSE.format(name="Purse", options="") + DIARY
    Played(lab(game, source), 2, "--save", game.path / "slot")
    shutil.rmtree(game.path / "plugins/lab")
    write_plugin(game, source, name="bank", manifest='formerly = ["lab"]')
    played = Played(game, 1, "--load", game.path / "slot")
    assert played.entities == [{"bank.Purse": {"coins": 12}}]
    assert played.resources == {"bank.Tally": {"count": 3}}
    assert "loaded kept" in played.output
