import plugin as lab
import pytest
from holm.testing import GameError, TestGame
from plugin import Heavy, Mass, Name, Number, Settings, Shout, Tally

from deps import lab as generated
from deps import odd_names


@pytest.fixture(scope="module")
def small():
    with TestGame("update", options=Settings(bodies=10)) as game:
        yield game


def test_joins_and_look_ups_across_chunks():
    with TestGame("update", options=Settings(bodies=150_000)) as game:
        assert game.call(lab.compare_with_plain_loops, Number(7)).value == Number(150_000)


def test_filters_that_leave_out_rows():
    with TestGame("flag_changes", "report_changes") as game:
        bodies = [game.spawn(Mass(), Name(str(nth))) for nth in range(6)]
        game.step()
        assert len(game.events(Shout)) == 6
        for nth in (1, 2, 5):
            game.add(bodies[nth], Mass(kilos=200))
        game.step()
        assert [shout.text for shout in game.events(Shout)] == ["1", "2", "5"]
        assert [game.get(body, Mass).flag for body in bodies] == [0, 1, 1, 0, 0, 1]


def test_answers_in_bulk_outlast_the_next_question(small):
    total = sum(n * n for n in range(1000))
    assert small.call(lab.ask_in_bulk, Number(1000)).value == Number(total, "ababcc")
    assert small.call(generated.square, generated.Number(4)).value == generated.Number(16)


def test_misuse_is_explained_and_leaves_nothing(small):
    before = small.entities()
    assert small.call(lab.misuse)
    (new,) = set(small.entities()) - set(before)
    assert small.get(new, Name).text == "after all that"


def test_what_is_kept_past_a_run(small):
    assert small.call(lab.keep, Number(text="harmless"))
    assert small.call(lab.keep, Number(text="use"))
    with pytest.raises(GameError, match=r"lab\.keep kept an array of lab\.Name past its run"):
        small.call(lab.keep, Number(text="slice"))


def test_odd_names(small):
    default = odd_names.Keywords(True, False, '""" \\ ${x} é', ["a"], odd_names.Answer.mro_)
    assert small.get(small.spawn(odd_names.Keywords), odd_names.Keywords) == default
    assert [one.name for one in odd_names.Answer] == ["None_", "name_", "x_private_", "mro_"]
    assert default.lambda_ == 2**64 - 1
    assert small.call(odd_names.import_)
    assert small.call(odd_names.x2_step).reason == "no"


def test_the_rest_of_the_harness(small):
    body = small.spawn(Mass(kilos=3), Heavy)
    assert small.has(body, Mass, Heavy)
    small.remove(body, Heavy)
    with pytest.raises(GameError, match=r"has no lab\.Heavy"):
        small.get(body, Heavy)
    small.despawn(body)
    assert not small.alive(body)
    small.set(Tally(40))
    assert small.resource(Tally) == Tally(40)
    small.send(Shout("hey"))
    assert small.events(Shout) == [Shout("hey")]
    with pytest.raises(GameError, match=r'did you mean "lab\.update"'):
        TestGame("updat")
