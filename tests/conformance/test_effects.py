"""Commands, events, asking, transactions, posts and steering."""

from .playthrough import BOOSTED, CHILD, FLAGS, MOVER, ORPHAN, PARENT, SCRIPT, SEED, order
from .splitmix import Random
from .world import name


def test_a_spawn_knows_its_id_at_once_whether_its_slot_is_new_or_used(suite_game, playthrough):
    # The roster spawns in the same wave, so these take turns with it at blocks of ids.
    script = [order(1, "despawn", entity=body) for body in playthrough.having("Velocity")]
    final = suite_game.run(*FLAGS, "--ticks", 3, script=script + [order(2, "spawn")] * 100)
    spawns = [tuple(map(name, values)) for _, values in final.values("spawned")]
    assert len(set(spawns)) == 100
    assert {parent.split("v")[1] for parent, _ in spawns} == {"1", "2"}
    for parent, child in spawns:
        assert final[parent] == {
            "Position": {"x": 7, "y": 7},
            "Frozen": {},
            "Scratch": {"value": 1},
        }
        assert final.parents[child] == final[child]["Everything"]["other"] == parent


def test_a_despawn_takes_children_but_not_former_ones(playthrough):
    assert {PARENT, CHILD, ORPHAN, BOOSTED} & set(playthrough.entities) == {ORPHAN}
    assert ORPHAN not in playthrough.parents


def test_a_command_on_a_dead_entity_is_dropped(playthrough):
    assert playthrough.status["dropped_commands"] == 1


def test_a_scene_is_spawned_with_its_names(playthrough):
    [(_, (root, wheel))] = playthrough.values("scene")
    assert playthrough[name(root)] == {"Position": {"x": 9, "y": 9}}
    assert playthrough[name(wheel)] == {"Position": {"x": 3, "y": 0}}
    assert playthrough.parents[name(wheel)] == name(root)


def test_look_up_by_entity(playthrough):
    assert playthrough.values("look") == [(5, [1, 400, 4]), (5, [1]), (7, [0]), (9, [0]), (9, [0])]


def test_a_handler_hears_an_event_in_the_same_tick(playthrough):
    assert playthrough.texts("heard") == [(2, "ping"), (5, "ping"), (6, "ping")]


def test_a_slow_reader_sees_each_event_once(playthrough):
    assert [values[1] for _, values in playthrough.values("slow")] == [1, 2, 0, 0, 0, 0]


def test_asking_itself_in_a_batch_and_then_another_plugin(playthrough):
    assert playthrough.values("answered") == [(5, [400, 3000])]
    assert playthrough.texts("answered") == [(5, "bodyéchoécho")]


def test_one_refusal_refuses_the_batch(playthrough):
    [(tick, reason)] = playthrough.texts("unanswered")
    assert tick == 7
    assert "no such body" in reason


def test_transactions_commit_whole_or_not_at_all(playthrough):
    assert playthrough.resources["conform.Bank"] == {"coins": 17, "open": False}
    assert playthrough.resources["partner.Till"] == {"coins": 7}
    assert playthrough.values("deposit") == [(10, [3]), (10, [4])]
    assert [(note["values"][0], note["text"]) for note in playthrough.notes("outcome")] == [
        (0, "conform.obey//"),
        (0, "conform.obey//"),
        (1, "conform.obey/partner.charge/too dear"),
        (1, "conform.obey/conform.deposit/the bank is shut"),
    ]


def test_a_transaction_has_the_id_of_its_outcome(playthrough):
    runs = sorted({int(line.split()[0]) for line in SCRIPT})

    def id_of(tick, nth):
        rng = Random.of_run(SEED, "conform.obey", runs.index(tick))
        return rng.fork(0xFFFFFFFF).fork(nth).next() >> 32

    ids = [id_of(10, 0), id_of(10, 1), id_of(11, 0), id_of(13, 0)]
    assert [values[0] for _, values in playthrough.values("queued")] == ids
    assert [values[1] for _, values in playthrough.values("outcome")] == ids


def test_every_kind_of_post_from_a_thread(suite_game):
    with suite_game.live(script=[order(0, "post", entity=MOVER, other=PARENT)]) as game:
        game.holm("step", 1)
        game.holm("step", 1)
        final = game.stop()
    assert final.texts("heard") == [(1, "posted")]
    assert {"Position": {"x": 5, "y": 5}, "Frozen": {}} in final.entities.values()
    assert final[MOVER] == {"Position": {"x": 1001, "y": 2}, "Boost": {"factor": 8}}
    assert PARENT not in final.entities
    assert final.resources["conform.Bank"] == {"coins": 100, "open": True}
    assert final.texts("outcome") == [(1, "//")]


def test_manual_systems_answer_tools(suite_game):
    with suite_game.live() as game:
        assert game.call("weigh", entity=PARENT)["answer"] == {"x": 400, "text": "body"}
        assert game.call("deposit", coins=5)["answer"] == {"coins": 15}
        refusal = game.call("weigh", status=1)
        assert (refusal["result"], refusal["reason"]) == ("refused", "no such body")
        final = game.stop()
    assert final.plugin["restarts"] == 0
    assert {values[2] for _, values in final.values("paint")} == {1}


def test_steering(suite_game):
    with suite_game.live() as game:
        game.call("steer", text="fast")
        game.call("steer", text="resume")
        status = game.wait_for(lambda status: status["tick"] > 0)
        assert (status["paused"], status["speed"]) == (False, 4)
        game.call("steer", text="pause")
        tick = game.wait_for(lambda status: status["paused"])["tick"]
        game.call("steer", text="save")
        game.running.wait_until((suite_game.path / "steered.save").exists)
        game.call("steer", text="reset")
        game.wait_for(lambda status: status["tick"] == 0)
        game.holm("call", "steer", '{"text": "quit"}', status=None)
        game.wait_for_end()
    loaded = suite_game.run("--headless", "--load", suite_game.path / "steered.save", "--ticks", 1)
    assert loaded.tick == tick + 1
