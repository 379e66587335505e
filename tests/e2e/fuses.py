"""Games of the package in fuse/, whose system crashes when it is told to."""

from games import LENIENT_FAULTS, ROOT

SOURCES = {"cpp": "fuse.cpp", "rust": "src/main.rs", "python": "plugin.py"}


def fuse_game(built_game, language, length=0, faults=LENIENT_FAULTS):
    """One of its fuses crashes in tick `length` - 1, or never. It has another plugin too."""

    def configure(game, length, faults=LENIENT_FAULTS):
        fuses = [{"name": "long", "burnt": 1000}, {"name": "mèche", "length": length}]
        entities = [{"components": {"Fuse": fuse}} for fuse in fuses]
        game.configure("[player]", entities, faults=faults)

    def fill(game):
        game.copy(f"tests/e2e/fuse/{language}", "plugins/fuse")
        configure(game, 0)

    game = built_game(f"fuse-{language}", fill)
    configure(game, length, faults)
    return game


def place(language, mark):
    """The file and the number of the line that ends with that comment."""
    source = ROOT / "tests/e2e/fuse" / language / SOURCES[language]
    lines = source.read_text().splitlines()
    (number,) = [n for n, line in enumerate(lines, 1) if line.endswith(" " + mark)]
    return f"{source.name}:{number}"
