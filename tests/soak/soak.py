"""./dev soak [MISFORTUNES [SEED]]: at least an hour of game time, twice."""

import os
import sys
import tempfile
from functools import partial

from soaking import soak_with_everything, soak_with_kills

from games import Game

HOUR = 60 * 3600

if __name__ == "__main__":
    misfortunes = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    seed = int(sys.argv[2]) if len(sys.argv) > 2 else 1
    for form in (partial(soak_with_everything, deadline="500ms"), soak_with_kills):
        with tempfile.TemporaryDirectory() as folder:
            game = Game(folder, os.environ | {"CXX": "ccache c++"})
            try:
                game.copy("examples/regatta")
                soak, status = form(game, HOUR, misfortunes, seed)
            except BaseException:
                game.close()
                raise
            game.close(is_quiet=True)
        print(f"{status.tick} ticks, {dict(soak.done)}, hash {status.hash}")
        for measure in soak.usages[0]:
            print(
                f"  the kernel's {measure}:",
                *[round(each[measure]) for each in soak.usages],
                flush=True,
            )
