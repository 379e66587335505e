"""The network's benchmark, for ./dev bench. docs/performance.md has the method."""

import sys
import threading
import time
from pathlib import Path

from shipped import report

from fixtures.games import scratch_game
from fixtures.networks import RawClient, Server, wire

ENTITIES, CHANGING, CLIENTS, SECONDS = 10_000, 100, 16, 20
CHANGED_BYTES = CHANGING * (12 + 8)

PLUGIN = f"""
#include <holm/holm.hpp>

struct Position {{ float x = 0, y = 0, z = 0; }};
HOLM_COMPONENT(Position, x, y, z);
HOLM_ATTRIBUTE(Position, "replicated");

HOLM_PLUGIN(plugin) {{
  plugin.start([](holm::Commands& commands) {{ commands.spawn_batch({ENTITIES}, Position{{}}); }});
  plugin.system("stir", [](holm::Context& ctx, holm::Query<Position> all) {{
    std::uint64_t turn = ctx.tick();
    all.each([&](Position& p) {{
      if (turn++ % {ENTITIES // CHANGING} == 0) p = {{p.x + 1.1F, p.y + 1.2F, p.z + 1.3F}};
    }});
  }});
}}
"""


def loopback_bytes():
    [line] = [one for one in Path("/proc/net/dev").read_text().splitlines() if " lo:" in one]
    return int(line.split(":")[1].split()[0])


def listen(raw, until, heard):
    while time.monotonic() < until:
        heard.append(next(raw.stream))


def measure(game):
    game.configure(plugins=["plugins/*"], faults="")
    game.add_package("stir", {"stir.cpp": PLUGIN})
    server = Server(game)
    raw_clients, heard, threads = [], [], []
    until = time.monotonic() + SECONDS + 10
    for n in range(CLIENTS):
        raw_clients.append(RawClient.joined(server.port, f"client {n}"))
        heard.append([])
        threads.append(threading.Thread(target=listen, args=(raw_clients[-1], until, heard[-1])))
        threads[-1].start()

    began, first, sent = time.monotonic(), server.game.status().tick, loopback_bytes()
    time.sleep(SECONDS)
    last, sent = server.game.status().tick, loopback_bytes() - sent
    rate = (last - first) / (time.monotonic() - began)
    for thread in threads:
        thread.join()

    for messages in heard:
        updates = [wire().FromServer.FromString(each).update for each in messages]
        changes = [wire().Changes.FromString(u.changes) for u in updates if first < u.tick <= last]
        patched = sum(len(batch.patched) for each in changes for batch in each.batches)
        assert abs(patched - CHANGING * (last - first)) <= 15 * CHANGING, "changes are missing"
    each = sent / CLIENTS / (last - first)
    ratio = each / CHANGED_BYTES
    return all(
        [
            report("network: ticks in a second", f"{rate:.1f}", "60", rate >= 59.5),
            report("  bytes for a client and tick, with all headers", f"{each:.0f}"),
            report("  against the changed values and their ids", f"{ratio:.2f}", "2", ratio <= 2),
            report("  a snapshot", f"{raw_clients[0].snapshot.ByteSize()} bytes"),
        ]
    )


if __name__ == "__main__":
    with scratch_game() as game:
        is_met = measure(game)
    sys.exit(not is_met)
