"""Generated `deps`, from each language to each, with every kind of field.

In directions/, each package to-X spawns the default of each from-Y's Everything, and changes every
field as the conformance suite's `mutate` does.
"""

import itertools
import json

from fixtures.games import ROOT

LANGUAGES = ("cpp", "rust", "python")
MUTATED = json.loads((ROOT / "tests/conformance/mutated.json").read_bytes())


def test_all_nine_directions(game):
    game.copy("tests/e2e/games/directions")
    result = game.holm("run", "--ticks", 1, "--dump", game.path / "dump.json")
    world = json.loads(game.read("dump.json"))

    assert len(world["entities"]) == 9
    for source, user in itertools.product(LANGUAGES, repeat=2):
        tags = {f"to-{user}.Mine": {}, f"from-{source}.Frozen": {}}
        [entity] = [e for e in world["entities"] if tags.keys() <= e["components"].keys()]
        everything = {f"from-{source}.Everything": MUTATED | {"other": entity["id"]}}
        assert entity["components"] == tags | everything
        assert f"[from-{source}] {user}\n" in result.output

    # Each user asked for twice another power of ten, and added it.
    for source in LANGUAGES:
        assert world["resources"][f"from-{source}.Bank"] == {"coins": 22210, "open": True}
