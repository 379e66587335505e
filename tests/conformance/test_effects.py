"""Commands, events, asking, transactions, posts and steering."""

from games import wait_until

from .splitmix import Random
from .tour import BOOSTED, CHILD, ELDER, FLAGS, RUNNER, SCRIPT, SEED, STRAY, order
from .world import name


def test_a_spawn_knows_its_id_at_once_whether_its_slot_is_new_or_used(arena, tour):
    # The roster spawns in the same wave, so these take turns with it at blocks of ids.
    script = [order(1, "despawn", entity=body) for body in tour.having("Velocity")]
    ending = arena.run(*FLAGS, "--ticks", 3, script=script + [order(2, "spawn")] * 100)
    spawns = [tuple(map(name, values)) for _, values in ending.values("spawned")]
    assert len(set(spawns)) == 100
    assert {parent.split("v")[1] for parent, _ in spawns} == {"1", "2"}
    for parent, child in spawns:
        assert ending[parent] == {
            "Position": {"x": 7, "y": 7},
            "Frozen": {},
            "Scratch": {"value": 1},
        }
        assert ending.parents[child] == ending[child]["Everything"]["other"] == parent


def test_a_despawn_takes_children_but_not_former_ones(tour):
    assert {ELDER, CHILD, STRAY, BOOSTED} & set(tour.entities) == {STRAY}
    assert STRAY not in tour.parents


def test_a_command_on_a_dead_entity_is_dropped(tour):
    assert tour.status["dropped_commands"] == 1


def test_a_scene_is_spawned_with_its_names(tour):
    [(_, (root, wheel))] = tour.values("scene")
    assert tour[name(root)] == {"Position": {"x": 9, "y": 9}}
    assert tour[name(wheel)] == {"Position": {"x": 3, "y": 0}}
    assert tour.parents[name(wheel)] == name(root)


def test_look_up_by_entity(tour):
    assert tour.values("look") == [(5, [1, 400, 4]), (5, [1]), (7, [0]), (9, [0]), (9, [0])]


def test_a_handler_hears_an_event_in_the_same_tick(tour):
    assert tour.texts("heard") == [(2, "ping"), (5, "ping"), (6, "ping")]


def test_a_slow_reader_sees_each_event_once(tour):
    assert [values[1] for _, values in tour.values("slow")] == [1, 2, 0, 0, 0, 0]


def test_asking_itself_in_a_batch_and_then_another_plugin(tour):
    assert tour.values("answered") == [(5, [400, 3000])]
    assert tour.texts("answered") == [(5, "bodyéchoécho")]


def test_one_refusal_refuses_the_batch(tour):
    [(tick, reason)] = tour.texts("unanswered")
    assert tick == 7
    assert "no such body" in reason


def test_transactions_commit_whole_or_not_at_all(tour):
    assert tour.resources["conform.Bank"] == {"coins": 17, "open": False}
    assert tour.resources["partner.Till"] == {"coins": 7}
    assert tour.values("deposit") == [(10, [3]), (10, [4])]
    assert [(note["values"][0], note["text"]) for note in tour.notes("outcome")] == [
        (0, "conform.obey//"),
        (0, "conform.obey//"),
        (1, "conform.obey/partner.charge/too dear"),
        (1, "conform.obey/conform.deposit/the bank is shut"),
    ]


def test_a_transaction_has_the_id_of_its_outcome(tour):
    runs = sorted({int(line.split()[0]) for line in SCRIPT})

    def id_of(tick, nth):
        rng = Random.of_run(SEED, "conform.obey", runs.index(tick))
        return rng.fork(0xFFFFFFFF).fork(nth).next() >> 32

    ids = [id_of(10, 0), id_of(10, 1), id_of(11, 0), id_of(13, 0)]
    assert [values[0] for _, values in tour.values("queued")] == ids
    assert [values[1] for _, values in tour.values("outcome")] == ids


def test_every_kind_of_post_from_a_thread(arena):
    with arena.live(script=[order(0, "post", entity=RUNNER, other=ELDER)]) as game:
        game.holm("step", 1)
        game.holm("step", 1)
        ending = game.stop()
    assert ending.texts("heard") == [(1, "posted")]
    assert {"Position": {"x": 5, "y": 5}, "Frozen": {}} in ending.entities.values()
    assert ending[RUNNER] == {"Position": {"x": 1001, "y": 2}, "Boost": {"factor": 8}}
    assert ELDER not in ending.entities
    assert ending.resources["conform.Bank"] == {"coins": 100, "open": True}
    assert ending.texts("outcome") == [(1, "//")]


def test_manual_systems_answer_tools(arena):
    with arena.live() as game:
        assert game.call("weigh", entity=ELDER)["answer"] == {"x": 400, "text": "body"}
        assert game.call("deposit", coins=5)["answer"] == {"coins": 15}
        refusal = game.call("weigh", status=1)
        assert (refusal["result"], refusal["reason"]) == ("refused", "no such body")
        ending = game.stop()
    assert ending.plugin["restarts"] == 0
    assert {values[2] for _, values in ending.values("paint")} == {1}


def test_steering(arena):
    with arena.live() as game:
        game.call("steer", text="fast")
        game.call("steer", text="resume")
        status = game.wait_for(lambda status: status["tick"] > 0)
        assert (status["paused"], status["speed"]) == (False, 4)
        game.call("steer", text="pause")
        tick = game.wait_for(lambda status: status["paused"])["tick"]
        game.call("steer", text="save")
        wait_until((arena.path / "steered.save").exists)
        game.call("steer", text="reset")
        game.wait_for(lambda status: status["tick"] == 0)
        game.holm("call", "steer", '{"text": "quit"}', status=None)
        game.wait_for_end()
    loaded = arena.run("--headless", "--load", arena.path / "steered.save", "--ticks", 1)
    assert loaded.tick == tick + 1
