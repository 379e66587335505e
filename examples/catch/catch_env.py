"""The game in this folder as a Gymnasium environment. Importing it registers "Catch-v0"."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from holm import control
from numpy.typing import NDArray

Observation = NDArray[np.float32]
Info = dict[str, Any]

TICKS_IN_A_STEP = 4


class CatchEnv(gymnasium.Env[Observation, np.int64]):
    """Sees the paddle's x and the ball's x, y and drift. Goes left (0), nowhere (1) or right (2).

    Each catch is worth 1, and a miss ends the episode.
    """

    def __init__(self) -> None:
        self.observation_space = gymnasium.spaces.Box(-1, 1, (4,), np.float32)
        self.action_space = gymnasium.spaces.Discrete(3)
        self.game = control.start(Path(__file__).parent)
        self.caught = 0

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self.game.reset(seed=int(self.np_random.integers(2**63)))
        self.caught = 0
        return self.observe(), {"tick": 0}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, Info]:
        self.game.set_input(move_x=action - 1)
        tick = self.game.step(TICKS_IN_A_STEP)
        score = self.game.resource("Score")
        reward, self.caught = score["caught"] - self.caught, score["caught"]
        return self.observe(), float(reward), score["missed"] > 0, False, {"tick": tick}

    def observe(self) -> Observation:
        (paddle,) = self.game.query("Paddle")["Paddle"]
        (ball,) = self.game.query("Ball")["Ball"]
        return np.array([paddle["x"], ball["x"], ball["y"], ball["drift"]], np.float32)

    def close(self) -> None:
        self.game.close()


gymnasium.register("Catch-v0", "catch_env:CatchEnv", max_episode_steps=200)
