"""Holm as it is installed or packaged, for ./dev test install. It needs user namespaces."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from fixtures.games import ROOT


def run(*command, cwd=None, env=None):
    """Gives what it printed."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True
    )
    assert done.returncode == 0, f"$ {' '.join(words)}\n{done.stdout}{done.stderr}"
    return done.stdout


def without_checkout(*command, **settings):
    hide = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    return run(*hide, 'mount -t tmpfs none "$0" && exec "$@"', ROOT, *command, **settings)


def test_a_new_game_runs_in_all_three_languages(prefix, tmp_path):
    def holm(*arguments, cwd=tmp_path / "game"):
        env = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        return without_checkout(prefix / "bin/holm", *arguments, cwd=cwd, env=env)

    holm("new", "game", cwd=tmp_path)
    for language in ("cpp", "rust", "python"):
        holm("new", "--plugin", f"in-{language}", "--lang", language)
    holm("run", "--headless", "--ticks", 60, "--report", "report.json", "--screenshot", "end.png")
    report = json.loads((tmp_path / "game/report.json").read_text())
    assert report["tick"] == 60
    assert {"in-cpp", "in-rust", "in-python", "renderer"} <= report["plugins"].keys()
    assert (tmp_path / "cache/holm/packages").is_dir()
    assert (prefix / "lib/holm/share/holm/editor/index.html").exists()

    holm("export", tmp_path / "export")
    shutil.rmtree(tmp_path / "cache")
    without_checkout(tmp_path / "export/play", "--headless", "--ticks", 5, cwd=tmp_path)


def test_find_package_gives_the_sdk_and_the_ecs(prefix, tmp_path):
    shutil.copytree(ROOT / "tests/install/user", tmp_path, dirs_exist_ok=True)
    for step in (["-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", "-GNinja"], ["--build", "build"]):
        without_checkout("cmake", *step, cwd=tmp_path)
    assert without_checkout("build/alone", cwd=tmp_path) == "3 entities\n"
    (tmp_path / "game.toml").write_text('name = "user"\nplugins = ["./greeter"]\n')
    (tmp_path / "greeter").mkdir()
    manifest = f'name = "greeter"\nrun = ["{tmp_path}/build/plugin"]\n'
    (tmp_path / "greeter/manifest.toml").write_text(manifest)
    assert "hello" in without_checkout(prefix / "bin/holm", "run", "--ticks", 1, cwd=tmp_path)


def test_the_debian_package_has_the_same_files(prefix, tmp_path):
    run("cpack", "--config", ROOT / "build/CPackConfig.cmake", "-G", "DEB", "-B", tmp_path)
    [package] = tmp_path.glob("*.deb")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root/usr"

    def files(folder):
        return {f.relative_to(folder) for f in folder.rglob("*") if "__pycache__" not in f.parts}

    assert files(usr) == files(prefix)
    assert without_checkout(usr / "bin/holm", "--version", cwd=tmp_path).strip()
    run("apt-get", "install", "--simulate", package)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git URL with the files as they are now."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("bridges", "proto"):
        litter = shutil.ignore_patterns("__pycache__", "*_pb2.py*")
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=litter)
    for name in ("Cargo.toml", "Cargo.lock"):
        shutil.copy(ROOT / name, folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "All"]):
        run("git", *step, cwd=folder)
    return folder.as_uri()


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_python_package_installs(origin, repository, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    python, source = tmp_path / "venv/bin/python", f"git+{repository}#subdirectory=bridges/python"
    if origin == "wheel":
        run(python, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, source)
        [source] = tmp_path.glob("*.whl")
    run(python, "-m", "pip", "install", source)
    program = "import holm.control, holm.v1.plugin_pb2; print(holm.__file__)"
    assert str(tmp_path / "venv") in run(python, "-I", "-c", program)


@pytest.mark.parametrize("origin", ["crates", "git"])
def test_the_crates_install(origin, repository, tmp_path):
    env = {"CARGO_TARGET_DIR": str(ROOT / "build/installed-crates")}
    source = f'holm = {{ git = "{repository}" }}'
    if origin == "crates":
        checkout = repository.removeprefix("file://")
        run(
            "cargo", "package", "--workspace", "--no-verify", "--target-dir", tmp_path, cwd=checkout
        )
        source = 'holm = "0.1"\n[patch.crates-io]\n'
        for name in ("holm", "holm-macros"):
            run("tar", "-xf", tmp_path / f"package/{name}-0.1.0.crate", cwd=tmp_path)
            source += f'{name} = {{ path = "../{name}-0.1.0" }}\n'
    (tmp_path / "user/src").mkdir(parents=True)
    manifest = f'[package]\nname = "user"\nedition = "2024"\n[dependencies]\n{source}\n'
    (tmp_path / "user/Cargo.toml").write_text(manifest)
    program = "use holm::prelude::*;\n#[system]\nfn idle(_: &Context) {}\nholm::main!();\n"
    (tmp_path / "user/src/main.rs").write_text(program)
    run("cargo", "build", cwd=tmp_path / "user", env=env)
    plugin = subprocess.run([ROOT / "build/installed-crates/debug/user"], capture_output=True)
    assert b"is a Holm plugin" in plugin.stderr
