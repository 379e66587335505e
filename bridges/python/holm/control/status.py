"""What `holm status` shows."""

from dataclasses import dataclass

from holm.v1 import control_pb2 as v1


@dataclass(frozen=True)
class PluginStatus:
    pid: int | None
    state: str  # "starting", "running", "quarantined" or "debugging".
    language: str
    restarts: int
    swaps: int
    skipped_runs: int


@dataclass(frozen=True)
class Status:
    tick: int
    hash: str
    entities: int
    dropped_commands: int
    lost_events: int
    dropped_seconds: float
    paused: bool
    speed: float
    plugins: dict[str, PluginStatus]


def _plugin_from(wire: v1.PluginStatus) -> PluginStatus:
    return PluginStatus(
        pid=wire.pid or None,
        state=str(v1.PluginStatus.State.Name(wire.state)).removeprefix("STATE_").lower(),
        language=wire.language,
        restarts=wire.restarts,
        swaps=wire.swaps,
        skipped_runs=wire.skipped_runs,
    )


def status_from(wire: v1.GameStatus) -> Status:
    return Status(
        tick=wire.tick,
        hash=wire.hash,
        entities=wire.entities,
        dropped_commands=wire.dropped_commands,
        lost_events=wire.lost_events,
        dropped_seconds=wire.dropped_seconds,
        paused=wire.paused,
        speed=wire.time_scale,
        plugins={plugin.name: _plugin_from(plugin) for plugin in wire.plugins},
    )
