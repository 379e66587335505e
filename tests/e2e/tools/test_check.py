"""`holm check`, and the schemas and data files of docs/content.md."""

import json

import pytest

from fixtures.content_game import make_content_game, problems


@pytest.fixture
def store(game):
    return make_content_game(game)


def test_every_fault_has_its_file_line_and_suggestion(store):
    store.write("assets/icons/rope.png", "")
    store.write(
        "data/items.json",
        """
        [
          { "id": "rope", "icon": "icons/rope.png" },
          { "id": "net", "made_of": "rpoe" },
          { "id": "saw", "price": -1, "rarity": "rar" },
          { "id": "axe", "prise": 3,
            "icon": "icons/rop.png" },
          { "name": "no id" },
          { "id": "raft", "parts": ["rope", "nett"], "swaps": { "ropes": 1 } },
          { "id": "map", "story": "Tie the [[rope]] to the [[rafts]]." }
        ]
        """,
    )
    store.write("data/items/tools/rope.json", '{\n"id": "rope" }')
    store.write("lore/sea.txt", "Once\nthere was a [[mapp]].")
    expected = [
        'data/items.json:3: no "rpoe" in items; did you mean "rope"?',
        'data/items.json:4: "price" of "saw" cannot be -1; write at least 0',
        'data/items.json:4: "rarity" of "saw" cannot be "rar"; did you mean "rare"?',
        'data/items.json:5: "axe" has the unknown field "prise"; did you mean "price"?',
        'data/items.json:6: no asset "icons/rop.png"; did you mean "icons/rope.png"?',
        'data/items.json:7: this has no "id"; add it',
        'data/items.json:8: no "nett" in items; did you mean "net"?',
        'data/items.json:8: no "ropes" in items; did you mean "rope"?',
        'data/items.json:9: no "rafts" in items; did you mean "raft"?',
        'data/items/tools/rope.json:2: duplicate id "rope" in items, first at data/items.json:2;'
        " give one of the two another id",
        'lore/sea.txt:2: no "mapp" in items; did you mean "map"?',
    ]
    assert problems(store) == expected
    summary = "11 faults; 6 records in 2 collections"
    assert store.holm("check", status=1).output.splitlines() == [*expected, summary]


def test_a_long_list_of_faults_is_not_cut_short(store):
    items = [{"id": f"item{n}", "price": "free"} for n in range(500)]
    store.write("data/items.json", json.dumps(items, indent=1))
    assert len(problems(store)) == 500


def test_a_file_as_people_save_it_reads_like_a_clean_one(store):
    clean = '[\n{"id": "épée"},\n{"id": "étui", "made_of": "épé"}\n]\n'
    store.write("data/items.json", clean)
    expected = problems(store)
    assert expected == ['data/items.json:3: no "épé" in items; did you mean "épée"?']
    for text in [
        "\ufeff" + clean,
        clean.replace("\n", "\r\n"),
        clean.replace("\n", "\r"),
        clean.replace("},", '}, // a "sword", [sic]').replace("[\n", "[ /* all */\n", 1),
        clean.replace("é", "\\u00e9"),
    ]:
        (store.path / "data/items.json").write_bytes(text.encode())
        assert problems(store) == expected, text


def test_broken_json_gets_its_line_and_cause(store):
    cases = {
        "comma": (b'[\n{"id": "a"},\n]', "2: a trailing comma before ]"),
        "key": (b'[{"id": "b",\n"price": 1,\n"price": 2}]', '3: duplicate key "price"'),
        "latin": (b'[\n{"id": "\xe9p\xe9e"}]', "2: this is not UTF-8 text"),
        "wide": ('[{"id": "c"}]'.encode("utf-16"), "1: this is not UTF-8 text"),
        "quotes": ('[{"id":\n“d”}]'.encode(), "2: expected a value"),
        "cut": (b'[{"id": "e"},\n{"id": "f', "2: a string does not end"),
        "empty": (b"", "1: the file is empty"),
        "deep": (b"[" * 100_000, "1: nested too deeply"),
    }
    (store.path / "data/items").mkdir()
    for name, (text, _) in cases.items():
        (store.path / f"data/items/{name}.json").write_bytes(text)
    # A record that an unreadable file may have is not called missing.
    store.write("data/items.json", '[{"id": "rope", "made_of": "a"}]')
    found = problems(store)
    assert len(found) == len(cases)
    for line, name in zip(found, sorted(cases), strict=True):
        assert line.startswith(f"data/items/{name}.json:{cases[name][1]}")


def test_packages_feed_and_extend_a_collection(store):
    mana = {"type": "object", "required": ["mana"], "properties": {"mana": {"type": "number"}}}
    store.add_package(
        "magic",
        {
            "schemas/extends/items.schema.json": json.dumps(mana),
            "data/items.json": '[{"id": "wand", "made_of": "rope", "mana": 3}]',
        },
    )
    assert problems(store) == ['data/items.json:1: "rope" has no "mana"; add it']
    store.write("plugins/magic/data/extends/items.json", '[{"id": "rope", "mana": 1}]')
    assert store.holm("check", "--json").json()["records"] == {"actions": 0, "items": 2}

    store.write("plugins/magic/data/extends/items.json", '[{"id": "rope", "mana": 1, "price": 9}]')
    [found] = problems(store)
    assert 'unknown field "price"' in found


def test_two_files_cannot_add_the_same_field_to_a_record(store):
    store.write("schemas/extends/items.schema.json", '{"properties": {"mana": {"type": "number"}}}')
    store.write("data/extends/items.json", '[{"id": "rope", "mana": 1}]')
    assert problems(store, status=0) == []
    store.write("data/items.json", '[\n{"id": "rope", "mana": 2}]')
    assert problems(store) == [
        'data/items.json:2: "mana" of "rope" is also given at data/extends/items.json:1;'
        " keep one of the two"
    ]


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ({"type": "strnig"}, 'no type "strnig"; did you mean "string"?'),
        ({"minimun": 1}, 'no keyword "minimun"; did you mean "minimum"?'),
        ({"x-ref": "itmes"}, 'no collection "itmes"; did you mean "items"?'),
        ({"type": "integer", "x-ref": "items"}, '"x-ref" marks a string'),
        ({"type": "integer", "default": "none"}, '"default" cannot be "none"'),
        ({"x-ref": "items", "default": "rpoe"}, 'no "rpoe" in items'),
        ({"pattern": "(a"}, "the pattern is not valid"),
        ({"$ref": "#/$defs/absent"}, "names nothing"),
        ({"$ref": "../game.toml"}, "nothing is fetched"),
        ({"$ref": "#"}, "the schema holds itself"),
        ({"unevaluatedProperties": False}, "is not supported"),
    ],
)
def test_a_mistake_in_a_schema_is_named(store, schema, words):
    store.write("schemas/shops.schema.json", '{"properties": {\n"x": ' + json.dumps(schema) + "}}")
    [found] = problems(store)
    assert found.startswith("schemas/shops.schema.json:")
    assert words in found


def test_references_are_found_through_every_form_of_schema(store):
    item = {"$ref": "parts.json#/item"}
    store.write("schemas/parts.json", '{"item": {"type": "string", "x-ref": "items"}}')
    forms = {
        "linked": (item, "?"),
        "merged": ({"allOf": [item, {"minLength": 1}]}, "?"),
        "nullable": ({"anyOf": [item, {"type": "null"}]}, "?"),
        "choice": ({"oneOf": [{"type": "integer"}, item]}, "?"),
        "tuple": ({"prefixItems": [{"type": "integer"}, item]}, [1, "?"]),
        "matched": ({"type": "object", "patternProperties": {"^slot": item}}, {"slot1": "?"}),
        "mapped": ({"type": "object", "additionalProperties": item}, {"any": "?"}),
        "guarded": (
            {"if": {"required": ["gift"]}, "then": {"properties": {"what": item}}},
            {"gift": True, "what": "?"},
        ),
    }
    properties = {name: schema for name, (schema, _) in forms.items()}
    store.write("schemas/shops.schema.json", json.dumps({"properties": properties}))
    shops = json.dumps([{"id": name, name: value} for name, (_, value) in forms.items()])
    store.write("data/shops.json", shops.replace("?", "rope"))
    assert problems(store, status=0) == []
    store.write("data/shops.json", shops.replace("?", "rpoe").replace('}, {"id"', '},\n{"id"'))
    assert problems(store) == [
        f'data/shops.json:{line}: no "rpoe" in items; did you mean "rope"?'
        for line in range(1, len(forms) + 1)
    ]


def test_a_misnamed_file_does_not_pass_unnoticed(store):
    store.write("data/weather.json", "[]")
    store.write("schemas/shops.json", "{}")
    result = store.holm("check")
    assert "data/weather.json:1: warning: " in result.output
    assert "schemas/shops.json:1: warning: nothing reads this file" in result.output
    store.write("data/item.json", "[]")
    assert 'data/item.json:1: no collection "item"; did you mean "items"?' in problems(store)


def test_scenes_prefabs_and_game_toml_are_checked_too(built_game):
    village = built_game("examples/village")
    village.replace("scenes/square.json", '"bread"', '"braed"')
    village.replace("scenes/square.json", '"coins"', '"cions"')
    village.write(
        "prefabs/chest.json", '{"entities": [{"components": {\n"Bag": {"items": ["lanten"]}}}]}'
    )
    assert problems(village) == [
        'prefabs/chest.json:2: no "lanten" in items; did you mean "lantern"?',
        'scenes/square.json:5: no "braed" in items; did you mean "bread"?',
        'scenes/square.json:4: goods.Purse has no field "cions"; did you mean "coins"?',
    ]
    village.replace("game.toml", "plugins = ", "plugin = ")
    [found] = problems(village)
    assert found.startswith("game.toml:3: ")


def test_a_failed_build_is_one_fault_with_all_that_it_printed(game):
    game.configure()
    script = "echo one; echo 'Makefile:3: two; see above'; exit 1"
    game.add_package("broken", manifest=f'build = ["sh", "-c", "{script}"]\nrun = ["./none"]')
    [found] = game.holm("check", "--json", status=1).json()["problems"]
    assert found["file"] == "plugins/broken/manifest.toml"
    assert found["cause"].startswith('"broken" does not build:\none\nMakefile:3: two; see above')
