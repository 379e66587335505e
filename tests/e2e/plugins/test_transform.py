"""Hierarchies: docs/space.md."""

import random

import numpy as np
from pytest import approx

from fixtures.scenes import at, matrix_of


def test_a_childs_place_is_the_product_of_its_ancestors(runner):
    rng = random.Random(3)
    entries, expected = [], []
    for n in range(300):
        # Right angles find the places where Euler angles are ill-defined.
        angles = [rng.choice([0, 90, -90, 180, rng.uniform(-180, 180)]) for _ in range(3)]
        own = at(
            *(rng.uniform(-2, 2) for _ in range(3)),
            rotation=angles,
            scale=(rng.uniform(0.7, 1.3) * np.array(rng.choices([1, 1, -1], k=3))).tolist(),
        )
        parent = rng.randrange(n) if n else None
        entries.append({"id": n, "components": own} | ({"parent": parent} if n else {}))
        expected.append((expected[parent] if n else np.eye(4)) @ matrix_of(own["Transform"]))
    runner.set(entries, ["transform"], renderer=None).start()
    placed = [matrix_of(each) for each in runner.values("Global")]
    assert np.array(placed) == approx(np.array(expected[1:]), abs=2e-4)


def test_a_long_chain_follows_its_root_within_the_tick(runner):
    chain = [{"id": n, "parent": n + 1, "components": at(1)} for n in range(100_000)]
    client = runner.set(
        [*chain, {"id": 100_000, "components": at()}], ["transform"], renderer=None
    ).start()
    client.set(client.query("Transform").entities[-1], "Transform", {"position": [0, 5, 0]})
    client.step()
    assert client.query("Global")["Global"]["position"][0].tolist() == [100_000, 5, 0]


def test_a_child_that_is_set_free_has_no_global(runner):
    code = """
        import holm
        from deps.transform import Global

        @holm.system(reads=[Global], commands=True)
        def free(ctx: holm.Context) -> None:
            for entity in ctx.query(Global).entities():
                ctx.commands.clear_parent(entity)
    """
    runner.game.add_package("scissors", {"plugin.py": code}, deps=["transform"])
    entries = [{"id": "a", "components": at(1)}, {"parent": "a", "components": at(1)}]
    client = runner.set(entries, ["scissors"], renderer=None).start()
    assert len(runner.values("Global")) == 1
    client.step()
    assert runner.values("Global") == []
