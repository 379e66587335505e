"""Packages outside a game: in the registry, and in git repositories on this machine."""

import subprocess
import tomllib

# No setting of the user's may reach the repositories that tests make.
PLAIN_GIT = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1"}


def manifest(name, version, **deps):
    """Each dependency is a range, or a TOML table."""
    lines = [f'name = "{name}"', f'version = "{version}"', "[deps]"]
    lines += [f"{dep} = {to if to.startswith('{') else repr(to)}" for dep, to in deps.items()]
    return "\n".join(lines) + "\n"


def register(game, name, version, files=None, flags=(), **deps):
    folder = f"../sources/{name}"
    for file, text in {"manifest.toml": manifest(name, version, **deps), **(files or {})}.items():
        game.write(f"{folder}/{file}", text)
    return game.holm("add", game.path / folder, *flags)


def lock_of(game):
    return tomllib.loads(game.read("holm.lock"))["packages"]


def versions_in(game):
    return {name: entry["version"] for name, entry in lock_of(game).items() if name != "core"}


class Repository:
    """Beside the game's folder, so that "../NAME" is its address."""

    def __init__(self, game, name):
        self.game = game
        self.name = name
        self.path = game.path.parent / name
        self.path.mkdir()
        self.git("init", "--initial-branch=main")

    def git(self, *arguments):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        return subprocess.run(
            ["git", *author, *arguments],
            cwd=self.path,
            env={"PATH": self.game.environment["PATH"], **PLAIN_GIT},
            check=True,
            capture_output=True,
            text=True,
        ).stdout.strip()

    def commit(self, files):
        for file, text in files.items():
            self.game.write(f"../{self.name}/{file}", text)
        self.git("add", "--all")
        self.git("commit", "--message=Change")
        return self.git("rev-parse", "HEAD")
