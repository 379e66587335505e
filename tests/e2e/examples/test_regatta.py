"""In examples/regatta, a Python, a C++ and a Rust plugin write one column in each tick."""

import numpy as np

from fixtures.games import LENIENT_FAULTS

TICKS = 600


def sail(area, races):
    """One boat, with the three systems in their order."""
    x, speed, area, dt = map(np.float32, (0, 0, area, 1 / 60))
    laps = 0
    for _ in range(TICKS):
        speed += area * dt
        speed -= speed * dt
        x += speed * dt
        if races and x >= 20:
            x, speed = x - np.float32(20), speed / np.float32(2)
            laps += 1
    return x, speed, laps


def test_the_three_languages_give_the_result_of_one_loop(game):
    game.copy("examples/regatta")
    game.write("game.toml", game.read("game.toml") + LENIENT_FAULTS)
    status, boats = game.play(TICKS)

    languages = {name: plugin["language"] for name, plugin in status["plugins"].items()}
    assert languages == {"hull": "C++", "course": "Rust", "wind": "Python"}
    assert len(boats) == 10002
    for boat in (boats[0], boats[1], boats[-1]):
        x, speed, laps = sail(boat["wind.Sail"]["area"], "course.Racer" in boat)
        assert np.float32(boat["hull.Position"]["x"]) == x
        assert np.float32(boat["hull.Velocity"]["x"]) == speed
        assert boat.get("course.Racer", {"laps": 0})["laps"] == laps
    assert boats[0]["course.Racer"]["laps"] > 3
