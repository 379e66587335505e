"""Plays a few episodes at random, and a few with a policy that follows the ball."""

from collections.abc import Callable

import gymnasium
import numpy as np
from catch_env import Observation

EPISODES = 3


def follow(observation: Observation) -> np.int64:
    paddle, ball, _, _ = observation
    return np.int64(1 if abs(ball - paddle) < 0.07 else 2 if ball > paddle else 0)


def play(
    env: gymnasium.Env[Observation, np.int64], policy: Callable[[Observation], np.int64], seed: int
) -> float:
    observation, _ = env.reset(seed=seed)
    total, over = 0.0, False
    while not over:
        observation, reward, terminated, truncated, _ = env.step(policy(observation))
        total += float(reward)
        over = terminated or truncated
    return total


def main() -> None:
    with gymnasium.make("Catch-v0") as env:
        env.action_space.seed(0)
        for name, policy in [("random", lambda _: env.action_space.sample()), ("follow", follow)]:
            catches = [play(env, policy, seed) for seed in range(EPISODES)]
            print(f"{name}: {np.mean(catches):.1f} catches in an episode")


if __name__ == "__main__":
    main()
