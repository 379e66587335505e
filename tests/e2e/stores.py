"""A game that has content and no code of its own, for `holm check` and `holm rename`."""

import json

ITEM = {"type": "string", "x-ref": "items"}

ITEMS = {
    "type": "object",
    "required": ["id"],
    "additionalProperties": False,
    "properties": {
        "id": {"type": "string"},
        "name": {"type": "string"},
        "price": {"type": "integer", "minimum": 0},
        "rarity": {"enum": ["common", "rare"]},
        "icon": {"type": "string", "x-asset": True},
        "made_of": ITEM,
        "parts": {"type": "array", "items": ITEM},
        "swaps": {
            "type": "object",
            "propertyNames": ITEM,
            "additionalProperties": {"type": "integer"},
        },
        "story": {"type": "string"},
    },
}

RULES = [
    {"collection": "items", "field": "story", "pattern": r"\[\[([^\]]*)\]\]", "x-ref": "items"},
    {"files": "lore/*.txt", "pattern": r"\[\[([^\]]*)\]\]", "x-ref": "items"},
]


def make_store(game, items='[{"id": "rope"}]'):
    game.configure()
    game.write("schemas/items.schema.json", json.dumps(ITEMS, indent=1))
    game.write("schemas/references.json", json.dumps(RULES))
    game.write("data/items.json", items)
    return game


def problems(game, status=1):
    """Each as "file:line: cause; suggestion"."""
    found = game.holm("check", "--json", status=status).json()["problems"]
    return [f"{p['file']}:{p['line']}: {p['cause']}; {p['suggestion']}" for p in found]


def files_of(game):
    """The bytes of all but the build."""
    paths = (path for path in game.path.rglob("*") if path.is_file())
    named = {str(path.relative_to(game.path)): path for path in paths}
    return {name: path.read_bytes() for name, path in named.items() if name[:6] != "build/"}
