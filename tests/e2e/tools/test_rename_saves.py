"""Ids in saves, and in a running game, follow a rename."""

import json
import os
import random
import shutil
import signal

import pytest
from holm import control

from fixtures.content_game import problems
from fixtures.editors import Editor
from fixtures.games import ROOT

ITEM = {"type": "string", "x-ref": "items"}
NAMES = ["rope", "net", "map"]

PLUGIN = """
import holm

from deps import content


@holm.struct
class Stack:
    item: str
    label: str


@holm.struct
class Pocket:
    stacks: list[Stack]


@holm.component
class Bag:
    items: list[str]
    pockets: list[Pocket]
    best: Stack
    song: str
    story: str


@holm.resource
class Vault:
    items: list[str]
    given: list[str]
    promised: list[content.Effect]


def gift(item):
    return [content.Effect("give", [content.EffectField("item", item)])]


@holm.manual(writes=[Vault])
def give(ctx, effect: content.GiveEffect):
    ctx.resource(Vault)["given"] += (effect.item.id,)


@holm.manual(reads=[content.Items], writes=[Vault, content.Apply], commands=True)
def promise(ctx):
    first = ctx.resource(content.Items)["records"][0].id
    ctx.resource(Vault)["promised"] = gift(first)
    ctx.commands.spawn(content.Action("swing", "", "", f"count('{first}') > 0", gift(first)))
    ctx.send(content.Apply(0, gift(first)))


@holm.manual
def count(ctx, word: content.CountWord) -> content.NumberAnswer:
    return content.NumberAnswer(1)
"""

RULES = [
    *({"type": "Bag", "field": at, "x-ref": "items"} for at in ("items", "pockets.stacks.item")),
    {"type": "Bag", "field": "best.item", "x-ref": "items"},
    {"type": "Bag", "field": "song", "x-ref": "songs"},
    {"type": "Bag", "field": "story", "pattern": r"\[\[([^\]]*)\]\]", "x-ref": "items"},
    {"type": "Vault", "field": "items", "x-ref": "items"},
]


def bag_of(ids):
    """What is not an item stays "rope"."""
    stacks = [{"item": each, "label": "rope"} for each in ids]
    story = "rope " + " ".join(f"[[{each}]]" for each in ids)
    pockets = [{"stacks": stacks}, {"stacks": []}]
    return {"items": ids, "pockets": pockets, "best": stacks[0], "song": "rope", "story": story}


def fill(game):
    record = {"type": "object", "properties": {"id": {"type": "string"}}}
    word = {"type": "integer", "parameters": {"item": {"x-ref": "items"}}}
    files = {
        "schemas/items.schema.json": record,
        "schemas/songs.schema.json": record,
        "schemas/effects/give.schema.json": {"type": "object", "properties": {"item": ITEM}},
        "schemas/words.json": {"count(item)": word},
        "schemas/references.json": RULES,
        "data/songs.json": [{"id": "rope"}],
    }
    game.add_package("bag", {"plugin.py": PLUGIN} | {k: json.dumps(v) for k, v in files.items()})
    game.configure(entities=[])
    scene = {"entities": [{"components": {"Bag": bag_of(NAMES)}}]}
    game.write("scenes/start.json", json.dumps(scene | {"resources": {"Vault": {"items": NAMES}}}))
    game.write("data/items.json", json.dumps([{"id": each} for each in NAMES]))
    game.write("data/actions.json", '[{"id": "wave", "group": "", "text": ""}]')
    # A second rule for one field must not rename it twice.
    game.write("schemas/references.json", json.dumps([RULES[0] | {"type": "bag.Bag"}]))


@pytest.fixture
def game(built_game):
    return built_game("rename-saves", fill)


@pytest.fixture
def save(game, tmp_path):
    """It is outside the game's folder."""
    game.play(2, "--save", tmp_path / "first.save")
    return tmp_path / "first.save"


def ids_in(world):
    """Those of the bag, which every other place must agree with."""
    [bag] = [e["components"]["bag.Bag"] for e in world["entities"] if "bag.Bag" in e["components"]]
    assert bag == bag_of(bag["items"])
    assert world["resources"]["bag.Vault"]["items"] == bag["items"]
    return bag["items"]


def loaded(game, save, *flags):
    game.play(1, "--load", save, *flags)
    return ids_in(json.loads(game.read("dump.json")))


def running_ids(run):
    return ids_in(run.holm("query", "--json").json())


def test_saves_of_every_age_follow_chains_swaps_and_ids_that_are_used_again(game, save, tmp_path):
    rng, ids, saves = random.Random(3), list(NAMES), [save]
    for age in range(4):
        # With four ids for three records, each new id has been another record's.
        for _ in range(3):
            at, [free] = rng.randrange(3), {*NAMES, "a b"} - set(ids)
            game.holm("rename", "items", ids[at], free)
            ids[at] = free
        saves.append(tmp_path / f"{age}.save")
        assert loaded(game, saves[-2], "--save", saves[-1]) == ids
    game.play(1, "--save", tmp_path / "new.save")
    for each in [*saves, tmp_path / "new.save"]:
        assert loaded(game, each) == ids


def test_a_save_that_holds_no_renamed_id_goes_on_to_the_same_hash(game, save):
    straight, _ = game.play(5)
    assert game.play(3, "--load", save)[0]["hash"] == straight["hash"]
    game.holm("rename", "actions", "wave", "bow")
    assert game.play(3, "--load", save)[0]["hash"] == straight["hash"]
    game.holm("rename", "items", "rope", "cord")
    assert game.play(3, "--load", save, "--verify")[0]["hash"] == game.play(5)[0]["hash"]


def test_a_save_from_before_there_was_a_history_follows_it(game):
    game.holm("rename", "items", "rope", "cord")
    save = ROOT / "tests/e2e/games/saves/rope-0.1.save"
    assert loaded(game, save) == ["cord", "net", "map"]


def test_a_save_that_is_saved_again_before_its_first_frame_still_follows(game, save):
    game.holm("rename", "items", "rope", "cord")
    game.play(0, "--load", save, "--save", save)
    assert loaded(game, save) == ["cord", "net", "map"]


def test_stored_effects_and_conditions_follow_as_do_those_on_their_way(game, tmp_path):
    run = game.start("--paused")
    run.holm("call", "bag.promise")
    control.attach(game.path, pid=run.process.pid).send("Choose", {"action": "wave"})
    run.holm("save", tmp_path / "waiting.save")
    run.stop()
    game.holm("rename", "items", "rope", "cord")
    game.holm("rename", "actions", "wave", "bow")

    report = game.holm(
        "run", "--ticks", 3, "--load", tmp_path / "waiting.save", "--dump", "/dev/stdout"
    )
    assert "refused" not in report.output + report.errors
    world = json.loads(report.output)
    cord = [{"kind": "give", "fields": [{"name": "item", "text": "cord", "number": 0}]}]
    vault = world["resources"]["bag.Vault"]
    assert (vault["promised"], vault["given"]) == (cord, ["cord"])
    action = world["entities"][-1]["components"]["content.Action"]
    assert (action["condition"], action["effects"]) == ("count('cord') > 0", cord)
    assert world["resources"]["content.Underway"]["begun"] == 2


def test_a_running_game_follows_once_through_a_kill_a_swap_a_reset_and_a_save(game, tmp_path):
    run = game.start()
    swapped = ["net", "rope", "map"]
    for old, new in [("rope", "spare"), ("net", "rope"), ("spare", "net")]:
        game.holm("rename", "items", old, new)
    run.wait_until(lambda: running_ids(run) == swapped)
    run.holm("save", tmp_path / "live.save")
    os.kill(run.plugin("content")["pid"], signal.SIGKILL)
    run.wait_until(lambda: run.plugin("content")["restarts"] == 1)
    run.wait_for_ticks(2)
    assert running_ids(run) == swapped

    run.holm("reset")
    assert running_ids(run) == swapped
    game.spawn("watch")
    run.wait_until(lambda: run.plugin("content")["swaps"] == 1)
    run.wait_for_ticks(2)
    assert running_ids(run) == swapped
    run.holm("reset")
    assert running_ids(run) == swapped
    run.stop()
    assert loaded(game, tmp_path / "live.save") == swapped


def test_saves_follow_a_rename_in_the_editor_and_its_undoing(game, save, tmp_path):
    editor = Editor(game)
    editor.post("rename", collection="items", id="rope", to="cord")
    assert loaded(game, save, "--save", tmp_path / "cord.save") == ["cord", "net", "map"]
    editor.post("undo")
    assert not (game.path / "data/holm.renames").exists()
    assert loaded(game, save) == loaded(game, tmp_path / "cord.save") == NAMES


def test_a_lost_history_turns_no_id_into_another_records(game, save):
    game.holm("rename", "items", "rope", "cord")
    loaded(game, save, "--save", save)
    (game.path / "data/holm.renames").unlink()
    game.replace("data/items.json", "[", '[{"id": "rope"}, ')
    assert loaded(game, save) == ["cord", "net", "map"]


def test_a_package_keeps_the_history_of_its_own_records(game, save):
    game.holm("rename", "items", "rope", "cord")
    shutil.move(game.path / "data/items.json", game.path / "plugins/bag/data")
    game.holm("rename", "items", "cord", "twine")
    assert '"from": "cord", "to": "twine"' in game.read("plugins/bag/data/holm.renames")
    assert loaded(game, save) == ["twine", "net", "map"]


def test_an_exported_game_renames_the_ids_in_its_players_saves(game, save, tmp_path):
    game.holm("rename", "items", "rope", "cord")
    game.holm("export", tmp_path / "out")
    shutil.rmtree(game.path / "data")
    flags = ["--headless", "--ticks", 1, "--load", save, "--dump", tmp_path / "end.json"]
    game.launch(tmp_path / "out/play", *flags).wait()
    assert ids_in(json.loads((tmp_path / "end.json").read_text())) == ["cord", "net", "map"]


def test_a_damaged_history_is_named_and_never_written_over(game):
    game.holm("rename", "items", "rope", "cord")
    game.replace("data/holm.renames", '"to"', '"too"')
    damaged = game.read("data/holm.renames")
    assert problems(game)[0].startswith("data/holm.renames:3: this is not a rename")
    assert "data/holm.renames:3" in game.holm("rename", "items", "net", "web", status=1).errors
    assert game.read("data/holm.renames") == damaged
