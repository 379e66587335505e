"""A backend's frames."""

import math
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from holm._process.posts import Posts
from holm.v1 import frame_pb2
from holm.v1 import plugin_pb2 as v1

if TYPE_CHECKING:
    from holm._process.connection import Connection


def _checked(method: str, seconds: float) -> float:
    if not 0 <= seconds <= 1e9:
        raise ValueError(f"frame.{method} takes from 0 to 1000000000 seconds, not {seconds}")
    return seconds


class NextFrame(Posts):
    """The frame that a backend is making. Its posts are the frame's input."""

    def __init__(self, request: v1.FrameRequest) -> None:
        super().__init__()
        #: The number of ticks completed.
        self.tick: int = request.tick
        #: Whether there is one tick in each frame whatever its length, so that nothing need wait.
        self.flat_out: bool = request.flat_out
        self._dt: float | None = None
        self._pace = 0.0
        self._is_last = False

    def set_dt(self, seconds: float) -> None:
        """Sets the frame's length, which by default is the real time since the last."""
        self._dt = _checked("set_dt", seconds)

    def pace(self, seconds: float) -> None:
        """Holds the frame back until so long after the last, unless the game runs flat out."""
        self._pace = _checked("pace", seconds)

    def quit(self) -> None:
        """Ends the game after this frame."""
        self._is_last = True


class Backend:
    def __init__(self, function: Callable[[NextFrame], None], connection: "Connection") -> None:
        self._function = function
        self._connection = connection
        self._last_sent: int | None = None
        self._last_due = 0.0
        self._carry_nanoseconds = 0.0

    def answer(self, request: v1.FrameRequest) -> None:
        if self._last_sent is None:
            self._last_sent, self._last_due = time.monotonic_ns(), time.monotonic()
        frame = NextFrame(request)
        self._function(frame)
        now = time.monotonic()
        # Counted from when the last was due, so that waking late does not slow the rate.
        self._last_due = max(self._last_due + (0 if frame.flat_out else frame._pace), now)
        if self._last_due == now:
            self._send(frame)
        else:  # Runs are answered meanwhile.
            pacer = threading.Timer(self._last_due - now, self._send, [frame])
            pacer.daemon = True
            pacer.start()

    def _send(self, frame: NextFrame) -> None:
        now = time.monotonic_ns()
        nanoseconds, self._last_sent = now - (self._last_sent or now), now
        if frame._dt is not None:
            # Rounding up gives each frame of 1/60 s a whole tick; the excess comes off later ones.
            self._carry_nanoseconds += frame._dt * 1e9
            nanoseconds = max(0, math.ceil(self._carry_nanoseconds - 1e-3))
            self._carry_nanoseconds -= nanoseconds
        sent = frame_pb2.Frame(nanoseconds=nanoseconds, posts=frame.messages, last=frame._is_last)
        self._connection.send(v1.FromPlugin(frame=sent))
