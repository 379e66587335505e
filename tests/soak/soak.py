"""./dev soak [MISFORTUNES [SEED]]: at least an hour of game time, three times."""

import sys
from functools import partial

from soaking import soak_with_everything, soak_with_kills

from games import scratch_game

HOUR = 60 * 3600

if __name__ == "__main__":
    misfortunes = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    seed = int(sys.argv[2]) if len(sys.argv) > 2 else 1
    for form in (partial(soak_with_everything, deadline="500ms"), soak_with_kills):
        with scratch_game({"CXX": "ccache c++"}) as game:
            game.copy("examples/regatta")
            soaks = form(game, HOUR, misfortunes, seed)
        for soak in soaks:
            print(f"{soak.status.tick} ticks, {dict(soak.done)}, hash {soak.status.hash}")
            for (process, measure), values in soak.readings.items():
                print(f"  {process}, {measure}:", *map(round, values), flush=True)
