import tomllib

import pytest

from fixtures.games import LENIENT_FAULTS

LANGUAGES = {"cpp": "C++", "rust": "Rust", "python": "Python"}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_game_and_a_new_package_run_at_once(make_game, language):
    game = make_game('l\'été "1"')
    game.holm("new", game.path, "--lang", language)
    game.holm("new", "--plugin", "two-step", "--lang", language)
    assert tomllib.loads(game.read("game.toml"))["name"] == game.path.name
    game.write("game.toml", game.read("game.toml") + LENIENT_FAULTS)

    status, entities = game.play(60)
    for name in ("two-step", "welcome"):
        assert status["plugins"][name]["language"] == LANGUAGES[language]
    [walker] = [each["two-step.Walker"] for each in entities if "two-step.Walker" in each]
    assert walker["distance"] == pytest.approx(1, abs=1e-3)
    [spinner] = [each for each in entities if "welcome.Spinner" in each]
    assert spinner["transform.Transform"]["rotation"][1] == pytest.approx(120, abs=1e-2)
    assert game.holm("test", "two-step").output.endswith("two-step: passed\n")


@pytest.mark.parametrize("file", ["game.toml", "scenes/start.json", "plugins/welcome/notes.txt"])
def test_a_new_game_overwrites_nothing(game, file):
    game.write(file, "mine")
    before = files_in(game.path)
    assert "exists already" in game.holm("new", game.path, status=1).errors
    assert files_in(game.path) == before


def test_a_new_package_overwrites_nothing(game):
    game.configure()
    game.write("plugins/ai/notes.txt", "mine")
    before = files_in(game.path)
    assert "plugins/ai exists already" in game.holm("new", "--plugin", "ai", status=1).errors
    assert files_in(game.path) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "holm new DIR"),
        ([""], "DIR is empty"),
        (["other", "--plugin", "ai"], "holm new DIR"),
        (["--plugin", "ai", "--lang", "pyton"], 'did you mean "python"?'),
        (["other", "--lang", "go"], '"cpp", "rust" and "python"'),
        (["--plugin", "../ai"], "not a package name"),
        (["--plugin", "My Plugin"], "not a package name"),
        (["--plugin", "ai@1"], "not a package name"),
        (["--plugin", ""], "not a package name"),
        (["--plugin", "holm"], "reserved"),
        (["--plugin", "input"], "Holm ships"),
    ],
)
def test_a_wrong_command_line_makes_nothing(game, arguments, message):
    game.configure()
    assert message in game.holm("new", *arguments, status=2, cwd=game.path).errors
    assert list(game.path.iterdir()) == [game.path / "game.toml"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('plugins = ["plugins/*"]\n', None),
        ('plugins = ["ai@^0.1"]\n', None),
        ("plugins = [] # none\n", 'plugins = ["plugins/ai"] # none\n'),
        ("plugins = ['mods/é*']\n", "plugins = ['mods/é*', \"plugins/ai\"]\n"),
        (
            'plugins = [\r\n\t"input", # ]\r\n]\r\n',
            'plugins = [\r\n\t"input", "plugins/ai", # ]\r\n]\r\n',
        ),
        ("tick_rate = 30\r\n", 'plugins = ["plugins/ai"]\r\ntick_rate = 30\r\n'),
    ],
)
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_new_package_becomes_part_of_the_game(game, before, after, mark):
    settings = game.path / "game.toml"
    settings.write_bytes(f"{mark}{before}name = 'x'".encode())
    game.holm("new", "--plugin", "ai")
    assert settings.read_bytes().decode() == f"{mark}{after or before}name = 'x'"


def test_a_package_can_be_made_outside_a_game(game):
    assert "outside any game" in game.holm("new", "--plugin", "ai").output
    assert tomllib.loads(game.read("ai/manifest.toml"))["name"] == "ai"
