"""What the package plays, through OpenAL's loopback device and its file writer: docs/audio.md."""

import ctypes
import math
import random

import numpy as np
import pytest
from pytest import approx

from fixtures.scenes import at, blocked
from fixtures.snippets import snippets

RATE = 48_000
WINDOW = RATE // 10
# libsndfile's numbers for a container and its encoding.
FORMATS = {"wav": 0x010002, "flac": 0x170002, "ogg": 0x200060, "mp3": 0x230082}


def write_tone(game, name, hertz, seconds=1.0, rate=RATE, channels=(1,)):
    """`hertz` may be a list, for one tone after another."""
    path = game.write(f"assets/{name}", "")
    times = np.arange(round(rate * seconds)) / rate
    tone = np.concatenate([np.sin(times * 2 * np.pi * each) for each in np.atleast_1d(hertz)])
    samples = (8000 / 32768 * np.outer(tone, channels)).astype("f4")
    sndfile = ctypes.CDLL("libsndfile.so.1")
    sndfile.sf_open.restype = ctypes.c_void_p
    info = (ctypes.c_int * 8)(0, 0, rate, len(channels), FORMATS[path.suffix[1:]])
    file = ctypes.c_void_p(sndfile.sf_open(bytes(path), 0x20, info))
    assert file
    sndfile.sf_write_float(file, samples.tobytes(), ctypes.c_int64(samples.size))
    sndfile.sf_close(file)


class Ears:
    def __init__(self, runner):
        self.runner = runner
        self.file = runner.game.path / "heard.wav"
        for hertz in (400, 1000, 2500):
            write_tone(runner.game, f"{hertz}.wav", hertz)

    def record(self, entities=(), resources=None, plugins=("audio",)):
        settings = '[options.audio]\nrecord = "heard.wav"'
        return self.runner.set(entities, plugins, settings, resources, renderer=None).start()

    def play(self, entities=(), resources=None, flags=("--seed", 0)):
        """In real time, on a device that is a file."""
        device = "[general]\nchannels=stereo\nsample-type=int16\nfrequency=48000\n"
        settings = self.runner.game.write("alsoft.conf", f"{device}[wave]\nfile={self.file}\n")
        self.runner.set(entities, ["audio"], resources=resources, renderer=None)
        return self.runner.start(
            *flags, env={"ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(settings)}
        )

    def levels(self, hertz, windows=1):
        """In each ear, for each of the last tenths of a second. 1 is the file's own level."""
        data = self.file.read_bytes() if self.file.exists() else b""
        size = 4 * WINDOW * windows
        samples = np.frombuffer(data[: len(data) // 4 * 4].rjust(size, b"\0")[-size:], "<i2")
        spectrum = np.fft.rfft(samples.reshape(windows, WINDOW, 2), axis=1)
        return np.abs(spectrum[:, hertz // 10]) / (8000 * WINDOW / 2)

    def next(self, hertz):
        """Of each ear, once the last change has settled."""
        self.runner.client.step(9)
        return self.levels(hertz)[0].tolist()

    def course(self, hertz, windows):
        return self.levels(hertz, windows)[:, 0].tolist()

    def wait_for(self, hertz, level):
        self.runner.wait_until(
            lambda: self.levels(hertz)[0] == near([level, level]),
            explain=lambda: self.levels(hertz),
        )


def near(levels):
    return approx(levels, abs=0.04)


@pytest.fixture
def ears(runner):
    return Ears(runner)


def test_a_sound_is_heard_from_its_side_and_fades_with_distance(ears):
    client = ears.record(
        [at() | {"Listener": {}}, at(5) | {"Sound": {"file": "1000.wav", "range": 10}}]
    )
    listener, source = client.query("Transform").entities
    left, right = ears.next(1000)
    assert right == near(0.25) and left < 0.05
    client.set(listener, "Transform", {"rotation": [0, 180, 0]})
    assert ears.next(1000) == near([right, left])
    client.set(source, "Transform", {"position": [0, 0, 2]})
    left, right = ears.next(1000)
    assert left == near(right) and 0.3 < left < 0.64
    client.set(source, "Transform", {"position": [0, 0, 11]})
    assert ears.next(1000) == near([0, 0])

    client.set(source, "Sound", {"range": 0})
    assert ears.next(1000) == near([1, 1])

    odd = float("nan")
    client.set(source, "Sound", {"range": 10})
    client.set(source, "Transform", {"position": [odd, 0, 0]})
    client.send("Play", {"file": "400.wav", "pitch": odd, "fade": odd, "range": odd})
    client.send("Play", {"file": "2500.wav", "pitch": -1, "volume": odd, "name": "odd"})
    assert ears.next(400) == near([1, 1])


def test_every_format_plays_at_any_pitch_as_a_sound_and_as_music(runner, ears):
    client = ears.record()
    for ending in FORMATS:
        name = f"left.{ending}"
        write_tone(runner.game, name, 600, rate=44_100, channels=(1, 0))
        client.send("Play", {"file": name, "pitch": 1.5})
        client.set(None, "Music", {"file": name, "pitch": 4, "fade": 0})
        assert ears.next(900) == approx([1, 0], abs=0.1)
        client.step(90)
        assert ears.levels(900)[0] == near([0, 0])
        assert np.median(ears.course(2400, 10)) == approx(1, abs=0.15)
    runner.game.write("assets/broken.ogg", "OggS and no more")
    for _ in range(2):
        client.send("Play", {"file": "broken.ogg"})
        client.step()
    assert runner.close() == (
        '[audio] the sound "broken.ogg" cannot be played: it is not a whole WAV, Ogg, MP3 or FLAC\n'
    )


def test_buses_multiply_and_fade(ears):
    buses = [
        {"name": "steps", "parent": "world", "volume": 0.9},
        {"name": "world", "parent": "steps", "volume": 0.8},
        {"name": "music", "fade": 0.5},
    ]
    client = ears.record(
        [{"Sound": {"file": "1000.wav", "bus": "steps"}}, *({"Bus": bus} for bus in buses)],
        {"Music": {"file": "400.wav", "volume": 0.5, "fade": 0}},
    )
    assert ears.next(1000) == near([0.72, 0.72])
    chosen = [{"name": "world", "volume": 0.5}]
    client.set(None, "Volume", {"master": 0.8, "sounds": 0.5, "buses": chosen})
    assert ears.next(1000) == approx([0.144, 0.144], abs=0.01)
    assert ears.course(400, 1) == near([0.4])
    client.set(client.query("Bus").entities[2], "Bus", {"volume": 0})
    client.step(36)
    assert ears.course(400, 6) == near([0.36, 0.28, 0.2, 0.12, 0.04, 0])


def test_a_load_brings_back_its_music_and_keeps_the_players_volume(runner, ears):
    client = ears.record(resources={"Music": {"file": "400.wav", "fade": 0}})
    client.save(save := runner.game.path / "early.save")
    client.set(None, "Music", {"file": "1000.wav"})
    client.set(None, "Volume", {"music": 0.5})
    assert ears.next(1000) == near([0.5, 0.5])
    pid = client.status().plugins["audio"].pid
    client.load(save)
    assert ears.next(400) == near([0.5, 0.5])
    assert client.status().plugins["audio"].pid == pid


def test_music_cross_fades_and_sounds_fade_and_stop(ears):
    client = ears.record(
        [{"Sound": {"file": "2500.wav", "fade": 0.5}}], {"Music": {"file": "400.wav"}}
    )
    rising, falling = [0.1, 0.3, 0.5, 0.7, 0.9, 1], [0.9, 0.7, 0.5, 0.3, 0.1, 0]
    client.step(36)
    assert ears.course(2500, 6) == near(rising)
    client.set(None, "Music", {"file": "1000.wav", "fade": 0.5})
    client.set(client.query("Sound").entities[0], "Sound", {"file": ""})
    client.step(36)
    assert ears.course(1000, 6) == near(rising)
    assert ears.course(400, 6) == near(falling)
    assert ears.course(2500, 6) == near(falling)

    client.send("Play", {"file": "400.wav", "name": "horn"})
    client.send("Play", {"file": "2500.wav", "pitch": 0.5})
    client.step(6)
    client.send("Stop", {"name": "horn", "fade": 0.5})
    client.step(36)
    assert ears.course(400, 6) == near(falling)
    assert ears.course(1250, 6) == near([1] * 6)
    client.send("Stop", {})
    assert ears.next(1250) == near([0, 0])
    assert ears.course(1000, 1) == near([1])


def test_the_end_comes_at_the_files_tick_also_across_a_kill_and_a_save(runner, ears):
    rng = random.Random(1)
    plays, expected = [], {"gone": (1, False), "cut": (17, True)}
    for n, ending in enumerate([*FORMATS] * 2):
        seconds, pitch = rng.randrange(10, 50) / 100, rng.choice([0.5, 1, 1.25, 2])
        write_tone(runner.game, f"{n}.{ending}", 500, seconds, rate=rng.choice([32_000, 44_100]))
        plays.append({"file": f"{n}.{ending}", "pitch": pitch, "name": str(n)})
        expected[str(n)] = (1 + math.ceil(round(seconds * 60 / pitch, 6)), False)
    plays += [{"file": "gone.wav", "name": "gone"}, {"file": "400.wav", "name": "cut"}]
    save = runner.game.path / "half.save"

    def course(client, is_rough):
        ends = {}
        client.events("Finished")
        for play in [*plays, {"file": "400.wav"}]:
            client.send("Play", play)
        for tick in range(1, 63):
            if tick == 11:
                client.send("Stop", {"name": "cut", "fade": 0.1})
            if is_rough and tick in (3, 12):
                runner.kill("audio")
            client.step()
            ends |= {end["name"]: (tick, end["stopped"]) for end in client.events("Finished")}
            if tick == 5:
                client.save(save)
                hashes.append(client.status().hash)
        return ends

    hashes = []
    assert course(ears.record(), is_rough=False) == expected
    runner.set([], ["audio"], renderer=None)
    assert course(runner.start(), is_rough=True) == expected
    assert hashes[0] == hashes[1]
    client = runner.start("--headless", "--paused", "--load", save)
    client.step(55)
    assert len(client.resource("Playing")["sounds"]) > 0
    client.step()
    assert len(client.resource("Playing")["sounds"]) == 0


def test_the_manuals_music_ducks_until_the_line_is_spoken(runner, ears):
    [code] = snippets("audio-speech")
    runner.game.add_package("speech", {"plugin.py": code}, deps=["audio"])
    write_tone(runner.game, "welcome.ogg", 1000)
    client = ears.record(resources={"Music": {"file": "400.wav"}}, plugins=["plugins/*"])
    client.step(54)
    assert ears.course(400, 1) + ears.course(1000, 1) == near([0.3, 1])
    client.step(54)
    assert ears.course(400, 1) + ears.course(1000, 1) == near([1, 0])


def test_it_finds_a_device_that_comes_late_and_outlasts_a_kill(runner, ears):
    ears.file = runner.game.path / "card/heard.wav"
    ears.play([{"Sound": {"file": "late.wav"}}], {"Music": {"file": "400.wav", "volume": 0.8}})
    runner.running.wait_for_text('the sound "late.wav" cannot be played: there is no such file')
    runner.running.wait_for_ticks(10)
    ears.file.parent.mkdir()
    ears.wait_for(400, 0.8)
    write_tone(runner.game, "late.wav", 1000)
    ears.wait_for(1000, 1)
    assert runner.running.output.count("cannot be played") == 1
    runner.client.set(None, "Volume", {"master": 0.5})
    runner.kill("audio")
    ears.wait_for(400, 0.4)
    ears.wait_for(1000, 0.5)


def test_it_is_silent_when_headless_and_with_no_device(runner, ears):
    ears.play([{"Sound": {"file": "400.wav"}}], flags=["--headless", "--paused"]).step(5)
    assert not ears.file.exists()
    no_card = runner.game.write("asound.conf", "")
    env = {"ALSOFT_DRIVERS": "alsa", "ALSA_CONFIG_PATH": str(no_card)}
    assert runner.game.holm("run", "--ticks", 5, env=env).output == ""


def test_missing_files_are_named_once_when_headless(runner, ears):
    client = ears.play(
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


def test_the_game_and_other_sounds_go_on_while_a_file_loads(runner, ears):
    def wait_until_heard(hertz):
        runner.wait_until(lambda: max(ears.course(hertz, 300)) > 0.9)

    client = ears.play()
    with blocked(runner.game.path / "assets/2500.wav") as is_awaited:
        client.send("Play", {"file": "2500.wav"})
        runner.wait_until(is_awaited)
        runner.running.wait_for_ticks(5)
        client.send("Play", {"file": "400.wav"})
        wait_until_heard(400)
        assert is_awaited()
    wait_until_heard(2500)


def test_256_sounds_play_beside_the_music_and_more_are_reported_once(runner, ears):
    crowd = {"count": 300, "components": {"Sound": {"file": "400.wav", "volume": 1 / 256}}}
    ears.record([crowd], {"Music": {"file": "1000.wav", "fade": 0}})
    assert ears.next(400) == approx([1, 1], abs=0.002)
    assert ears.course(1000, 1) == near([1])
    assert runner.close().count("only 256 sounds play at a time") == 1
