"""Types, options and queries."""

import json

from .arena import BODIES, STEPS, SUITE
from .tour import BOOSTED, FANCY, FROZEN, GAUGED, PLAIN, RUNNER, TICKS
from .world import name, number

# A default Everything after `mutate`.
MUTATED = json.loads((SUITE / "mutated.json").read_bytes()) | {"other": PLAIN}


def bodies(tour):
    """Those of the start hook, in the order in which it spawned them."""
    return [id_ for id_ in tour.having("Velocity") if id_ not in (RUNNER, FROZEN)]


def test_the_world_hash_is_that_of_the_cpp_plugin(tour, reference):
    assert tour.resources == reference.resources
    assert tour.entities == reference.entities
    assert tour.hash == reference.hash


def test_nothing_fails(tour):
    assert (tour.tick, tour.plugin["restarts"], tour.plugin["skipped_runs"]) == (TICKS, 0, 0)
    assert tour.plugin["language"]


def test_every_kind_of_field_has_its_default_and_can_be_written(tour):
    assert list(tour[PLAIN]["Everything"].items()) == list(MUTATED.items())


def test_every_kind_of_field_is_read_exactly(tour):
    assert tour[FANCY]["Everything"] == MUTATED | {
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


def test_a_spawned_default_has_its_strings_and_lists(tour):
    parent, child = map(name, tour.notes("spawned")[0]["values"])
    assert tour[child] == {"Everything": MUTATED | {"other": parent}}


def test_attributes_and_transience_reach_other_plugins(tour):
    assert sorted(tour.printed("partner")) == [
        "conform.Position has replicated=",
        "conform.Position.x has unit=m",
        "conform.Scratch is transient",
    ]


def test_options_are_the_games_or_the_defaults(tour):
    assert tour.values("options") == [(0, [*STEPS, 8])]
    assert tour.texts("options") == [(0, "hello")]


def test_a_bulk_spawn_knows_its_ids_and_every_row_moves(tour):
    spawned = bodies(tour)
    assert [tour[id_]["Position"]["x"] for id_ in spawned] == [
        i + i % 3 * TICKS / 8 for i in range(BODIES)
    ]
    assert tour.values("start") == [(0, [number(spawned[0]), number(spawned[-1])])]


def test_optional_and_excluded_terms(tour):
    # It has a boost of 4 in two of the ticks.
    assert tour[RUNNER]["Position"] == {"x": 1000 + TICKS + 6, "y": 2 * (TICKS + 6)}
    assert tour[FROZEN]["Position"] == {"x": 3000, "y": 0}


def test_a_tag_selects_entities(tour):
    spawned = [values[0] for _, values in tour.values("spawned")]
    assert tour.values("frozen")[0] == (0, [number(FROZEN)])
    assert sorted(tour.notes("frozen")[-1]["values"]) == sorted([number(FROZEN), *spawned])


def test_additions_are_seen_once(tour):
    [(tick, added)] = tour.values("added")
    assert tick == 0
    assert sorted(map(name, added)) == sorted([RUNNER, BOOSTED, FROZEN, *bodies(tour)])


def test_only_rows_whose_value_differs_are_changed(tour):
    values = dict(tour.values("changed"))[7]
    moving = {id_: i + i % 3 for i, id_ in enumerate(bodies(tour)) if i % 3}
    expected = moving | {RUNNER: 1014, BOOSTED: 2016}
    assert len(values) == 2 * len(expected)
    assert dict(zip(map(name, values[::2]), values[1::2], strict=True)) == expected


def test_removals_include_despawns(tour):
    assert tour.values("removed") == [(4, [number(RUNNER)]), (14, [number(BOOSTED)])]


def test_untyped_queries_find_types_by_attribute_and_fields_by_name(tour):
    assert tour[GAUGED] == {
        "partner.Gauge": {"level": 0.5 + TICKS, "label": ">" + "partner.Gauge" * TICKS},
        "partner.Meter": {"label": "partner.Meter" * TICKS, "spare": 9, "level": TICKS - 2},
    }
