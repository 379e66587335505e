"""What the package plays, as SDL writes it to a file in place of a device: docs/audio.md."""

import wave

import numpy as np
import pytest
from pytest import approx

from fixtures.scenes import at, blocked

RATE = 48_000
WINDOW = RATE // 10


class Recorder:
    def __init__(self, runner):
        self.runner = runner
        self.file = runner.game.path / "heard.raw"
        for hertz in (400, 1000, 2500):
            self.write(f"{hertz}.wav", hertz)

    def write(self, name, hertz):
        with wave.open(str(self.runner.game.write(f"assets/{name}", "")), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(
                (8000 * np.sin(np.arange(RATE) * 2 * np.pi * hertz / RATE)).astype("<i2").tobytes()
            )

    def start(self, entities, resources=None, flags=("--seed", 0)):
        self.runner.set(entities, ["audio"], resources=resources, renderer=None)
        return self.runner.start(
            *flags, env={"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(self.file)}
        )

    def levels(self, hertz, windows=1):
        """In each ear, for each of the last tenths of a second. 1 is the file's own level."""
        data = self.file.read_bytes() if self.file.exists() else b""
        size = 4 * WINDOW * windows
        samples = np.frombuffer(data[: len(data) // 4 * 4].rjust(size, b"\0")[-size:], "<i2")
        spectrum = np.fft.rfft(samples.reshape(windows, WINDOW, 2), axis=1)
        return np.abs(spectrum[:, hertz // 10]) / (8000 * WINDOW / 2)

    def hears(self, hertz, left, right):
        self.runner.wait_until(
            lambda: self.levels(hertz)[0] == approx([left, right], abs=0.02),
            explain=lambda: self.levels(hertz),
        )


@pytest.fixture
def recorder(runner):
    return Recorder(runner)


def test_a_sound_is_heard_from_its_side_and_fades_with_distance(runner, recorder):
    client = recorder.start(
        [at() | {"Listener": {}}, at(5) | {"Sound": {"file": "1000.wav", "range": 10}}]
    )
    listener, source = client.query("Transform").entities
    recorder.hears(1000, 0.05, 0.25)
    client.set(listener, "Transform", {"rotation": [0, 180, 0]})
    recorder.hears(1000, 0.25, 0.05)
    client.set(source, "Transform", {"position": [0, 0, 2]})
    recorder.hears(1000, 0.64, 0.64)
    client.set(source, "Transform", {"position": [0, 0, 11]})
    recorder.hears(1000, 0, 0)


def test_music_and_sounds_have_their_volumes_and_outlast_a_kill(runner, recorder):
    client = recorder.start(
        [{"Sound": {"file": "1000.wav"}}], {"Music": {"file": "400.wav", "volume": 0.8}}
    )
    recorder.hears(400, 0.8, 0.8)
    client.set(None, "Volume", {"master": 0.5, "sounds": 0.4})
    runner.kill("audio")
    recorder.hears(400, 0.4, 0.4)
    recorder.hears(1000, 0.2, 0.2)

    client.send("Play", {"file": "2500.wav"})
    recorder.runner.wait_until(lambda: (recorder.levels(2500, 1000)[:, 0] > 0.15).sum() >= 9)
    recorder.hears(2500, 0, 0)
    assert (recorder.levels(2500, 1000)[:, 0] > 0.15).sum() <= 11


def test_a_missing_file_is_named_once_and_plays_when_it_comes(runner, recorder):
    recorder.start([{"Sound": {"file": "late.wav"}}])
    runner.running.wait_for_text('the sound "late.wav" cannot be played: there is no such file')
    runner.running.wait_for_ticks(30)
    assert runner.running.output.count("cannot be played") == 1
    recorder.write("late.wav", 400)
    recorder.hears(400, 1, 1)


def test_it_is_silent_when_headless_and_with_no_device(runner, recorder):
    recorder.start([{"Sound": {"file": "400.wav"}}], flags=["--headless", "--paused"]).step(5)
    assert not recorder.file.exists()
    result = runner.game.holm("run", "--ticks", 5, env={"SDL_AUDIODRIVER": "none-such"})
    assert result.output == ""


def test_missing_files_are_named_once_when_headless(runner, recorder):
    client = recorder.start(
        [{"Sound": {"file": "1000.wav"}}, {"Sound": {"file": "1000.ogg"}}],
        {"Music": {"file": "nothing-like-it.ogg"}},
        flags=["--headless", "--paused"],
    )
    for _ in range(3):
        client.send("Play", {"file": "2050.wav"})
        client.step()
    missing = "cannot be played: there is no such file under assets/"
    assert sorted(runner.close().splitlines()) == [
        f'[audio] the sound "1000.ogg" {missing}; did you mean "1000.wav"?',
        f'[audio] the sound "2050.wav" {missing}; did you mean "2500.wav"?',
        f'[audio] the sound "nothing-like-it.ogg" {missing}',
    ]


def test_the_game_goes_on_while_a_file_loads_and_it_plays_afterwards(runner, recorder):
    client = recorder.start([])
    with blocked(runner.game.path / "assets/2500.wav") as is_awaited:
        client.send("Play", {"file": "2500.wav"})
        recorder.runner.wait_until(is_awaited)
        runner.running.wait_for_ticks(5)
        client.send("Play", {"file": "400.wav"})
        runner.running.wait_for_ticks(5)
        assert is_awaited()
    for hertz in (2500, 400):
        recorder.runner.wait_until(
            lambda hertz=hertz: (recorder.levels(hertz, 1000)[:, 0] > 0.9).any()
        )


def test_running_out_of_channels_is_reported_once(runner, recorder):
    recorder.start([{"count": 300, "components": {"Sound": {"file": "400.wav"}}}])
    runner.running.wait_for_text("only 256 sounds play at a time")
    runner.running.wait_for_ticks(10)
    assert runner.running.output.count("are dropped") == 1
