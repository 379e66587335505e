"""When a system runs."""

import sys
from typing import NamedTuple

from holm.v1 import systems_pb2 as v1

_MAX_TERM = 10**9


class Timing(NamedTuple):
    trigger: v1.Trigger
    period: tuple[int, int] | None = None  # Seconds, as a fraction.


def _simplest_fraction(number: float, call: str) -> tuple[int, int]:
    """The first convergent that is within rounding of `number`, or the last small one."""
    if not 1e-6 <= number <= _MAX_TERM:
        raise ValueError(f"holm.{call}({number}) is out of range; give 0.000001 to 1000000000")
    dividend, divisor = float(number).as_integer_ratio()
    before, best = (0, 1), (1, 0)
    while True:
        whole, rest = divmod(dividend, divisor)
        dividend, divisor = divisor, rest
        closer = (whole * best[0] + before[0], whole * best[1] + before[1])
        if max(closer) > _MAX_TERM:
            return best
        before, best = best, closer
        if abs(best[0] / best[1] - number) <= 4 * sys.float_info.epsilon * number:
            return best


def Fixed(rate: float | None = None) -> Timing:
    """In every tick, or `rate` times in a second of game time."""
    if rate is None:
        return Timing(v1.TRIGGER_FIXED)
    runs, seconds = _simplest_fraction(rate, "Fixed")
    return Timing(v1.TRIGGER_FIXED, (seconds, runs))


def Every(seconds: float) -> Timing:
    """Each time that so much game time has passed."""
    return Timing(v1.TRIGGER_FIXED, _simplest_fraction(seconds, "Every"))


def Frame() -> Timing:
    """In every frame, after its ticks, also while the game is paused."""
    return Timing(v1.TRIGGER_FRAME)
