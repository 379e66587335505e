"""Raw controls and the names of actions: docs/players.md."""

import random

import pytest


@pytest.fixture
def client(runner):
    client = runner.set([], ["input"], renderer=None).start()
    client.step()
    return client


def levels(holder):
    return {each["control"]: each["value"] for each in holder["controls"]}


def test_a_tap_is_listed_for_one_tick_also_across_kills(runner, client):
    signal = client.types()["input.Signal"].codec.members["control"].codec.shape
    numbers = {each.name: each.value for each in signal.enumerators}
    rng = random.Random(1)
    held = {}
    client.events("Tapped")
    for tick in range(60):
        pushed = {}
        for _ in range(rng.randrange(5)):
            name, value = (
                rng.choice(["key_x", "mouse_wheel_up", "pad_left_x"]),
                rng.randrange(2),
            )
            client.set_input(**{name: value})
            if value and not held.get(numbers[name]):
                pushed[numbers[name]] = 1
            held[numbers[name]] = value
        if tick % 20 == 19:
            runner.kill("input")
        client.step()
        [player] = client.query("Input")["Input"].tolist()
        assert levels(player) == {control: 1 for control in held if held[control]} | pushed
        tapped = sorted(control for control in pushed if not held[control])
        assert client.events("Tapped")["control"].tolist() == tapped


def test_a_tap_is_listed_for_one_frame(runner):
    code = """
        import holm
        from deps.input import FrameInput

        @holm.system(tick=holm.Frame(), reads=[FrameInput])
        def watch(ctx: holm.Context) -> None:
            for player in ctx.resource(FrameInput)["players"]:
                print(*(level.control.name for level in player.controls), end=".\\n")
    """
    runner.game.add_package("watcher", {"plugin.py": code}, deps=["input"])
    game = runner.set([], ["plugins/*"], renderer=None).game
    script = game.write("play.txt", "1 tap key_x\n3 tap key_y\n3 press key_y")
    said = game.holm("run", "--ticks", 5, "--input", script).output
    assert said.split()[1::2] == [".", "key_x.", ".", "key_y.", "key_y."]


def test_a_tap_in_the_tick_before_a_save_is_over_after_the_load(runner):
    game = runner.set([], ["input"], renderer=None).game
    script, save = game.write("play.txt", "1 tap key_x"), game.path / "a.save"
    _, [player] = game.play(2, "--input", script, "--save", save)
    assert levels(player["input.Input"]) == {"key_x": 1}
    report, [player] = game.play(1, "--load", save)
    assert levels(player["input.Input"]) == {}
    assert report["hash"] == game.play(3, "--input", script)[0]["hash"]


def test_a_signal_for_a_misspelt_action_is_named_once(runner, client):
    for _ in range(3):
        client.send("Signal", {"kind": "action", "action": "jmup"})
        client.step()
    assert (
        runner.close()
        == '[input] a signal for the action "jmup" is ignored; did you mean "jump"?\n'
    )
