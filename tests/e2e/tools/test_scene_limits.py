"""No game plays on without a part of its scenes or its content."""

import json

from fixtures.content_game import problems
from fixtures.probes import Watch, save

SPAWNER = """
    import holm

    @holm.component
    class Mark:
        number: holm.i32 = 0

    @holm.component
    class Note:
        text: str

    @holm.resource
    class Weather:
        wind: holm.i32 = 0

    @holm.message
    class Order:
        scene: str
        id: str

    @holm.manual(commands=True)
    def spawn(ctx: holm.Context, order: Order) -> None:
        ctx.commands.add(ctx.commands.spawn_scene(order.scene).named(order.id), Mark(1))
"""


def start(game, entities=None):
    game.add_package("maker", {"plugin.py": SPAWNER})
    game.configure(entities=entities)
    return game.start("--paused")


def write_scene(game, file, entities, **more):
    game.write(file, json.dumps({"entities": entities, **more}))


def spawn(running, scene, entity):
    running.holm("call", "spawn", json.dumps({"scene": scene, "id": entity}))


def test_the_ids_of_large_scenes_are_known_to_systems_and_to_other_files(game):
    note = {"components": {"Note": {"text": "here"}}}
    write_scene(game, "prefabs/crowd.json", [{"count": 70_000}, {"id": "last", **note}])
    long_ids = [{"id": f"{number:01000}"} for number in range(5000)]
    write_scene(game, "scenes/wordy.json", [*long_ids, {"id": "last", **note}])
    world = [{"id": "copy", "prefab": "crowd"}, {"parent": "copy/last"}]
    running = start(game, entities=world)
    spawn(running, "crowd", "last")
    spawn(running, "wordy", "last")
    assert len(running.query("Mark", "Note")) == 2


def test_ids_that_multiply_past_the_limit_refuse_the_game(game):
    write_scene(game, "prefabs/leaf.json", [{"id": "x" * 1_000_000}])
    game.configure(entities=[{"id": number, "prefab": "leaf"} for number in range(1100)])
    assert "take more than 1024 MiB" in game.holm("run", "--ticks", 1, status=1).errors


def test_scenes_that_are_too_large_together_refuse_the_game(game):
    fields = "".join(f"    f{number}: holm.f64\n" for number in range(128))
    game.add_package("maker", {"plugin.py": f"import holm\n@holm.component\nclass KiB:\n{fields}"})
    game.configure(entities=[{"count": 980_000, "components": {"KiB": {}}}])
    errors = game.holm("run", "--ticks", 1, status=1).errors
    assert "scenes/start.json:1: with this one, the scenes take more than 1900 MiB" in errors


def test_a_spawn_names_the_resources_that_it_leaves_out_once(game):
    for name in ["storm", "unused"]:
        write_scene(game, f"scenes/{name}.json", [{"id": "a"}], resources={"Weather": {"wind": 9}})
    running = start(game)
    for _ in range(3):
        spawn(running, "storm", "a")
    errors = running.stop().errors
    assert errors.count('"storm" without its resources maker.Weather') == 1
    assert "unused" not in errors


def test_a_use_as_a_prefab_names_the_resources_that_nothing_sets(game):
    storm = {"Weather": {"wind": 9}}
    write_scene(game, "prefabs/storm.json", [{}], resources=storm)
    game.add_package("maker", {"plugin.py": SPAWNER})
    game.configure(entities=[{"prefab": "storm"}] * 2)
    [found] = problems(game, status=0)
    assert found.startswith('scenes/start.json:1: the prefab "storm" comes without its resources')
    write_scene(game, "scenes/start.json", [{"prefab": "storm"}], resources=storm)
    assert problems(game, status=0) == []


def test_a_swap_takes_scenes_of_any_size(game):
    running = start(game)
    watch = Watch(game)
    note = {"id": "a", "components": {"Note": {"text": "x" * (20 << 20)}}}
    save(game, "scenes/large.json", json.dumps({"entities": [note]}))
    watch.process.wait_for_text('"accepted"', 2)
    spawn(running, "large", "a")
    assert len(running.query("Mark")) == 1


def write_books(game, collection, field, count):
    game.write(f"schemas/{collection}.schema.json", json.dumps({"properties": {"text": field}}))
    game.write(f"data/{collection}.json", json.dumps([{"id": str(n)} for n in range(count)]))


def test_a_live_edit_of_any_size_arrives_and_one_that_cannot_fit_is_named(game):
    game.configure()
    write_books(game, "books", {"type": "string", "default": "x" * (1 << 20)}, 1)
    running = game.start("--paused")
    running.status()
    save(game, "data/books.json", json.dumps([{"id": str(n)} for n in range(70)]))
    running.wait_for_text("the edited content is too large")
    save(game, "data/books.json", json.dumps([{"id": str(n)} for n in range(20)]))
    running.wait_for_text("reloaded books")
    assert running.plugin("content")["restarts"] == 0


def test_collections_that_a_world_cannot_hold_refuse_the_game(game):
    game.configure()
    long_text = {"type": "string", "default": "x" * (1 << 20)}
    wide = {"type": "object", "properties": {f"f{n}": {"type": "number"} for n in range(1000)}}
    for field, count in [(long_text, 65), (wide, 8400)]:
        write_books(game, "books", field, count)
        errors = game.holm("run", "--ticks", 1, status=1).errors
        assert 'data/books.json:1: the collection "books" takes more than 64 MiB' in errors

    for name in ["books", "maps", "songs"]:
        write_books(game, name, long_text, 45)
    [found] = problems(game)
    assert 'with "songs", the collections take more than 250 MiB' in found
