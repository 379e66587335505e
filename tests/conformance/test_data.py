"""Types, options and queries."""

import json

from .playthrough import BOOSTED, FANCY, FROZEN, GAUGED, MOVER, PLAIN, TICKS
from .suite_game import BODIES, STEPS, SUITE
from .world import name, number

# A default Everything after `mutate`.
MUTATED = json.loads((SUITE / "mutated.json").read_bytes()) | {"other": PLAIN}


def bodies(playthrough):
    """Those of the start hook, in the order in which it spawned them."""
    return [id_ for id_ in playthrough.having("Velocity") if id_ not in (MOVER, FROZEN)]


def test_the_world_hash_is_that_of_the_cpp_plugin(playthrough, reference):
    assert playthrough.resources == reference.resources
    assert playthrough.entities == reference.entities
    assert playthrough.hash == reference.hash


def test_nothing_fails(playthrough):
    assert (
        playthrough.tick,
        playthrough.plugin["restarts"],
        playthrough.plugin["skipped_runs"],
    ) == (TICKS, 0, 0)
    assert playthrough.plugin["language"]


def test_every_kind_of_field_has_its_default_and_can_be_written(playthrough):
    assert list(playthrough[PLAIN]["Everything"].items()) == list(MUTATED.items())


def test_every_kind_of_field_is_read_exactly(playthrough):
    assert playthrough[FANCY]["Everything"] == MUTATED | {
        "flag": True,
        "tiny": -127,
        "large": 2**63 - 1,
        "qword": 2**64 - 1,
        "corners": [{"x": 1, "y": 0}, {"x": 3, "y": 3}],
        "text": "ß",
        "numbers": [0],
        "words": ["", "日本", ""],
        "labels": [
            {"weight": 255, "name": "first"},
            {"weight": 9, "name": ""},
            {"weight": 7, "name": ""},
        ],
    }


def test_a_spawned_default_has_its_strings_and_lists(playthrough):
    parent, child = map(name, playthrough.notes("spawned")[0]["values"])
    assert playthrough[child] == {"Everything": MUTATED | {"other": parent}}


def test_attributes_and_transience_reach_other_plugins(playthrough):
    assert sorted(playthrough.printed("partner")) == [
        "conform.Position has replicated=",
        "conform.Position.x has unit=m",
        "conform.Scratch is transient",
    ]


def test_options_are_the_games_or_the_defaults(playthrough):
    assert playthrough.values("options") == [(0, [*STEPS, 8])]
    assert playthrough.texts("options") == [(0, "hello")]


def test_a_bulk_spawn_knows_its_ids_and_every_row_moves(playthrough):
    spawned = bodies(playthrough)
    assert [playthrough[id_]["Position"]["x"] for id_ in spawned] == [
        i + i % 3 * TICKS / 8 for i in range(BODIES)
    ]
    assert playthrough.values("start") == [(0, [number(spawned[0]), number(spawned[-1])])]


def test_optional_and_excluded_terms(playthrough):
    # It has a boost of 4 in two of the ticks.
    assert playthrough[MOVER]["Position"] == {"x": 1000 + TICKS + 6, "y": 2 * (TICKS + 6)}
    assert playthrough[FROZEN]["Position"] == {"x": 3000, "y": 0}


def test_a_tag_selects_entities(playthrough):
    spawned = [values[0] for _, values in playthrough.values("spawned")]
    assert playthrough.values("frozen")[0] == (0, [number(FROZEN)])
    assert sorted(playthrough.notes("frozen")[-1]["values"]) == sorted([number(FROZEN), *spawned])


def test_additions_are_seen_once(playthrough):
    [(tick, added)] = playthrough.values("added")
    assert tick == 0
    assert sorted(map(name, added)) == sorted([MOVER, BOOSTED, FROZEN, *bodies(playthrough)])


def test_only_rows_whose_value_differs_are_changed(playthrough):
    values = dict(playthrough.values("changed"))[7]
    moving = {id_: i + i % 3 for i, id_ in enumerate(bodies(playthrough)) if i % 3}
    expected = moving | {MOVER: 1014, BOOSTED: 2016}
    assert len(values) == 2 * len(expected)
    assert dict(zip(map(name, values[::2]), values[1::2], strict=True)) == expected


def test_removals_include_despawns(playthrough):
    assert playthrough.values("removed") == [(4, [number(MOVER)]), (14, [number(BOOSTED)])]


def test_untyped_queries_find_types_by_attribute_and_fields_by_name(playthrough):
    assert playthrough[GAUGED] == {
        "partner.Gauge": {"level": 0.5 + TICKS, "label": ">" + "partner.Gauge" * TICKS},
        "partner.Meter": {"label": "partner.Meter" * TICKS, "spare": 9, "level": TICKS - 2},
    }
