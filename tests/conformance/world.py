"""A dump, as the tests read it."""


def number(entity):
    """The 64-bit id of "12v1"."""
    index, generation = map(int, entity.split("v"))
    return generation << 32 | index


def name(value):
    return f"{int(value) & 0xFFFFFFFF}v{int(value) >> 32}"


class World:
    def __init__(self, scene):
        self.resources = scene["resources"]
        self.parents = {e["id"]: e["parent"] for e in scene["entities"] if "parent" in e}
        self.entities = {
            entity["id"]: {
                key.removeprefix("conform."): value
                for key, value in entity.get("components", {}).items()
            }
            for entity in scene["entities"]
        }

    def __getitem__(self, entity):
        return self.entities[entity]

    def having(self, component):
        return {id_: parts for id_, parts in self.entities.items() if component in parts}

    def notes(self, what):
        return [note for note in self.resources["partner.Journal"]["notes"] if note["what"] == what]

    def ticks(self, what):
        return [note["tick"] for note in self.notes(what)]

    def values(self, what):
        return [(note["tick"], note["values"]) for note in self.notes(what)]

    def texts(self, what):
        return [(note["tick"], note["text"]) for note in self.notes(what)]


class FinalState(World):
    """All that a finished game leaves."""

    def __init__(self, scene, status, result):
        super().__init__(scene)
        self.hash = status["hash"]
        self.tick = status["tick"]
        self.status = status
        self.plugin = status["plugins"]["conform"]
        self.output = result.output
        self.errors = result.errors

    def printed(self, package="conform"):
        prefix = f"[{package}] "
        lines = self.output.splitlines()
        return [line.removeprefix(prefix) for line in lines if line.startswith(prefix)]
