"""Skipped runs and quarantines, after which the world is not what it should be."""

from holm.control.channel import Channel, GameError
from holm.v1 import control_pb2 as v1


class RunSkipped(GameError):
    """A run failed for good, and the game went on without it."""


class Quarantined(RunSkipped):
    """None of a plugin's systems run."""


def plugins_of(channel: Channel) -> dict[str, v1.PluginStatus]:
    status = channel.call(v1.StatusRequest(without_hash=True), v1.GameStatus)
    return {plugin.name: plugin for plugin in status.plugins}


def is_quarantined(plugin: v1.PluginStatus) -> bool:
    return plugin.state == plugin.STATE_QUARANTINED


class FaultMonitor:
    """Raises once for each period with skipped runs, and for as long as a quarantine lasts."""

    def __init__(self, channel: Channel, is_new_game: bool) -> None:
        self._channel = channel
        self._skips: dict[str, int] | None = {} if is_new_game else None

    def begin(self) -> None:
        """Ignores what an attached game skipped before it was first stepped, resumed or reset."""
        if self._skips is None:
            self._skips = {
                name: one.skipped_runs for name, one in plugins_of(self._channel).items()
            }

    def acknowledge(self, plugin: str) -> None:
        """For skips that the caller is told of in another way."""
        if self._skips is not None and (now := plugins_of(self._channel).get(plugin)):
            self._skips[plugin] = now.skipped_runs

    def check(self, *, quarantines: bool = True) -> None:
        plugins = plugins_of(self._channel)
        before = self._skips or {}
        self._skips = {name: one.skipped_runs for name, one in plugins.items()}
        for name, plugin in plugins.items():
            if quarantines and is_quarantined(plugin):
                raise Quarantined(
                    f"{name} is quarantined, and its systems do not run; call restart({name!r}) "
                    f"or reset(){self._last_fault(name)}"
                )
        for name, count in self._skips.items():
            if (new := count - before.get(name, 0)) > 0:
                runs = "a run" if new == 1 else f"{new} runs"
                raise RunSkipped(
                    f"the game skipped {runs} of {name}; to go on regardless, pass strict=False"
                    f"{self._last_fault(name)}"
                )

    def _last_fault(self, plugin: str) -> str:
        lines = self._channel.call(v1.LogRequest(), v1.LogReply).lines
        faults = [one for one in lines if one.plugin == plugin and one.kind == one.KIND_FAULT]
        return "\n" + faults[-1].text.decode(errors="replace") if faults else ""
