"""Each function gives a sound's samples, from -1 to 1."""

import numpy as np

RATE = 22050


def tone(seconds: float, start: float, end: float = 0, bright: float = 0) -> np.ndarray:
    """A plucked note, which may slide from one frequency to another."""
    count = int(seconds * RATE)
    angle = np.cumsum(np.geomspace(start, end or start, count)) * 2 * np.pi / RATE
    fade = np.minimum(np.arange(count) / 80, 1) * np.linspace(1, 0, count) ** 2.5
    return np.array(0.6 * np.sin(angle + bright * fade * np.sin(2 * angle)) * fade)


def hiss(seconds: float, dullness: int) -> np.ndarray:
    noise = np.random.default_rng(dullness).uniform(-1, 1, int(seconds * RATE))
    noise = np.convolve(noise, np.ones(dullness) / dullness**0.5, "same")
    return np.array(0.3 * noise * np.linspace(1, 0, len(noise)) ** 3)


def pitch(semitones: int) -> float:
    return float(220 * 2 ** (semitones / 12))


def mix(seconds: float, notes: list[tuple[float, np.ndarray]]) -> np.ndarray:
    """What rings past the end comes in at the start, so that it loops."""
    track = np.zeros(int(seconds * RATE))
    for start, note in notes:
        track[(int(start * RATE) + np.arange(len(note))) % len(track)] += note
    return np.tanh(track)


def zap() -> np.ndarray:
    return tone(0.14, 1100, 420, 0.8)


def whirl() -> np.ndarray:
    return mix(0.35, [(0, tone(0.35, 260, 700, 1.5) / 2), (0, hiss(0.35, 4))])


def boom() -> np.ndarray:
    return mix(0.5, [(0, tone(0.5, 170, 45, 1)), (0, hiss(0.5, 30) / 2)])


def crack() -> np.ndarray:
    return mix(0.4, [(0, hiss(0.2, 2)), (0, hiss(0.4, 40))])


def hit() -> np.ndarray:
    return mix(0.06, [(0, tone(0.06, 300, 150)), (0, hiss(0.06, 5))])


def pop() -> np.ndarray:
    return tone(0.11, 220, 620, 0.5)


def hurt() -> np.ndarray:
    return tone(0.18, 190, 70, 3)


def gem() -> np.ndarray:
    return mix(0.2, [(0, tone(0.1, pitch(31))), (0.05, tone(0.15, pitch(36)))])


def level() -> np.ndarray:
    steps = [12, 16, 19, 24, 28]
    return mix(0.9, [(n * 0.08, tone(0.5, pitch(step), bright=1)) for n, step in enumerate(steps)])


def music() -> np.ndarray:
    """Eight bars in A minor."""
    eighth = 0.22
    chords = [(0, 3), (0, 3), (-4, 4), (-2, 4), (0, 3), (3, 4), (-7, 3), (-5, 4)]
    notes = []
    for bar, (root, third) in enumerate(chords):
        for n, step in enumerate([0, 7, 12, 12 + third, 7, 12, third, 7]):
            start = (bar * 8 + n) * eighth
            lead = tone(0.5, pitch(root + step + 12), bright=0.7)
            notes += [(start, lead * 0.3), (start + 3 * eighth, lead * 0.1)]
            notes.append((start, tone(0.3, pitch(root - (12 if n % 2 else 24)), bright=1.6) * 0.5))
            notes.append((start, tone(0.16, 130, 42) if n % 4 == 0 else hiss(0.05, 1) * 0.3))
            if n % 4 == 2:
                notes.append((start, hiss(0.16, 3) * 0.7))
    return mix(len(chords) * 8 * eighth, notes)
