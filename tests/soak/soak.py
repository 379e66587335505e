"""./dev soak [MISFORTUNES [SEED]]: at least an hour of game time, twice."""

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
            soak, status = form(game, HOUR, misfortunes, seed)
        print(f"{status.tick} ticks, {dict(soak.done)}, hash {status.hash}")
        for measure in soak.usages[0]:
            print(
                f"  the kernel's {measure}:",
                *[round(each[measure]) for each in soak.usages],
                flush=True,
            )
