"""./dev soak [COUNT [SEED]]: at least an hour of game time, twice."""

import sys

from fixtures.games import scratch_game
from fixtures.soak import soak

HOUR = 60 * 3600

if __name__ == "__main__":
    fault_count = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    seed = int(sys.argv[2]) if len(sys.argv) > 2 else 1
    with scratch_game({"CXX": "ccache c++"}) as game:
        game.copy("examples/regatta")
        soaks = soak(game, HOUR, fault_count, seed, deadline=0.5)
    for each in soaks:
        print(f"{each.status.tick} ticks, {dict(each.done)}, hash {each.status.hash}")
        for (process, measure), values in each.readings.items():
            print(f"  {process}, {measure}:", *map(round, values), flush=True)
