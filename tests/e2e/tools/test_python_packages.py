"""How Python packages are built: environments, requirements, exports and mistakes."""

import os
import shutil
import signal
import zipfile

import pytest

from fixtures.games import ROOT

ENVIRONMENTS = ROOT / "build/shipped/python"


def write_wheel(path, answer):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr("oracle.py", f"ANSWER = {answer}")
        information = "oracle-1.dist-info/"
        wheel.writestr(information + "METADATA", "Metadata-Version: 2.1\nName: oracle\nVersion: 1")
        wheel.writestr(information + "WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(information + "RECORD", "")


def add_seeker(game, answer):
    game.configure()
    game.add_package("seeker", {"plugin.py": "import oracle\nprint('it is', oracle.ANSWER)"})
    write_wheel(game.path / "plugins/seeker/wheels/oracle-1-py3-none-any.whl", answer)
    listed = b"\xef\xbb\xbf--no-index\r\n--find-links wheels\r\noracle\r\nholm\r\n"
    (game.path / "plugins/seeker/requirements.txt").write_bytes(listed)


@pytest.fixture
def cache(make_game, tmp_path):
    """A cache of its own that has Holm's environments, so that nothing need be fetched."""
    plain = make_game("plain")
    plain.configure()
    plain.add_package("empty", {"plugin.py": ""})
    plain.holm("build")
    folder = tmp_path / "cache/python"
    folder.mkdir(parents=True)
    for made in ENVIRONMENTS.glob("?" * 32):
        (folder / made.name).symlink_to(made)
    return folder


def own_environments(cache):
    return [one for one in cache.iterdir() if one.is_dir() and not one.is_symlink()]


def test_requirements_survive_an_interruption_and_two_builds_at_once(make_game, cache):
    env = {"HOLM_CACHE": str(cache.parent)}
    first, second = make_game("first"), make_game("second")
    for game in (first, second):
        add_seeker(game, 42)

    doomed = first.spawn("build", env=env)
    doomed.wait_until(lambda: list(cache.glob("*.staging-*/pyvenv.cfg")))
    os.killpg(doomed.process.pid, signal.SIGKILL)
    doomed.wait(None)

    for run in [game.spawn("run", "--ticks", 1, env=env) for game in (first, second)]:
        assert "it is 42" in run.wait().output
    (made,) = own_environments(cache)

    assert "Building" not in first.holm("build", env=env).errors
    shutil.rmtree(made)
    assert "it is 42" in first.holm("run", "--ticks", 1, env=env).output

    add_seeker(first, 43)
    first.add_package(
        "other", {"plugin.py": "import importlib.util as u; print(u.find_spec('oracle'))"}
    )
    output = first.holm("run", "--ticks", 1, env=env).output
    assert "it is 43" in output and "[other] None" in output

    first.write("plugins/seeker/requirements.txt", "--no-index\nabsent")
    errors = first.holm("build", status=1, env=env).errors
    assert "No matching distribution found for absent" in errors
    assert "pip cannot install" in errors
    assert len(own_environments(cache)) == 2


def test_without_python_the_way_out_is_named(game):
    game.configure()
    game.add_package("empty", {"plugin.py": ""})
    errors = game.holm("build", status=1, env={"HOLM_PYTHON": "no-such-python"}).errors
    assert "set HOLM_PYTHON" in errors


RULES = """
import holm

@holm.component
class Armour:
    plates: holm.u8 = 3

def damage(blow):
    return blow - 1
"""

KNIGHT = """
import holm
from combat_rules import Armour, damage

@holm.start
def arm(ctx):
    ctx.commands.spawn(Armour(damage(10)))
"""


def test_exported_modules_reach_dependents_and_rebuild_them(game):
    game.configure()
    exported = {"plugin.py": "import combat_rules", "exports/combat_rules/__init__.py": RULES}
    game.add_package("combat", exported)
    game.add_package("knight", {"plugin.py": KNIGHT}, deps=["combat"])
    assert game.play(1)[1] == [{"combat.Armour": {"plates": 9}}]
    assert game.holm("build").errors.count("Building") == 0

    game.replace("plugins/combat/exports/combat_rules/__init__.py", "blow - 1", "blow / 0")
    errors = game.holm("run", "--ticks", 1, status=None).errors
    assert "in damage, plugins/combat/exports/combat_rules/__init__.py:8" in errors

    game.write("plugins/knight/combat_rules.py", "")
    assert '"combat_rules" is both' in game.holm("build", status=1).errors


def test_mistakes_are_named(game):
    game.configure()
    system = "import holm\n@holm.system({})\ndef act(ctx): pass"
    mistakes = {
        'plugins/m0/plugin.py", line 2': {"plugin.py": "import holm\ndef broken(:"},
        "list it under [deps]": {"plugin.py": "from deps.motion import Velocity"},
        "list it in a requirements.txt": {"plugin.py": "import absent_library"},
        'has its own module "types"': {"plugin.py": "", "types.py": ""},
        "m4.act: int is no type of the game": {"plugin.py": system.format("reads=[int]")},
        "per_player needs the package `player`": {"plugin.py": system.format("per_player=True")},
        "in a function with @holm.setup": {"plugin.py": "import holm\nholm.plugin()"},
    }
    for nth, files in enumerate(mistakes.values()):
        game.add_package(f"m{nth}", files)
    errors = game.holm("build", status=1).errors
    assert [message for message in mistakes if message not in errors] == []
