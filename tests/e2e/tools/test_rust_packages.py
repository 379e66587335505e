"""How Holm builds a package with a Cargo.toml."""

import os
import re

import pytest

from fixtures.games import ROOT

SPIN = ROOT / "tests/e2e/games/rust/spin"


def cargo_toml(name, more=""):
    return (SPIN / "Cargo.toml").read_text().replace("spin", name).replace("\n[workspace]\n", more)


def greeter(expression):
    return f'#[holm::hook(start)] fn greet() {{ println!("{{}}", {expression}); }}\nholm::main!();'


def add_crate(game, name, main, more="", files=(), deps=()):
    sources = {"Cargo.toml": cargo_toml(name, more), "src/main.rs": main}
    game.add_package(name, sources | dict(files), deps=deps)
    game.configure()


def said(game, **settings):
    return game.holm("run", "--ticks", 1, **settings).output.splitlines()


def test_a_package_builds_wherever_it_lies_whatever_the_environment(make_game, tmp_path):
    first = make_game("first")
    first.copy(SPIN, "plugins/spin")
    first.configure("tick_rate = 4", [{"components": {"Spin": {"speed": 2}}}])
    assert first.play(3)[1] == [{"spin.Spin": {"angle": 1.5, "speed": 2}}]

    game = make_game("théâtre #1 at 100%/game")
    game.write("../Cargo.toml", '[workspace]\n[profile.release]\npanic = "abort"\n')
    game.write("../.cargo/config.toml", '[build]\nrustflags = ["-Dwarnings"]\n')
    code = 'fn unused() {}\n#[holm::system] fn boil() { panic!("too hot") }\nholm::main!();'
    add_crate(game, "kettle", code)
    for file in "Cargo.toml", "src/main.rs":
        path = game.path / "plugins/kettle" / file
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    spy = game.write("../spy", f'#!/bin/sh\necho "$@" >>"{tmp_path}/calls"\nexec "$@"\n')
    spy.chmod(0o755)
    env = {
        "RUSTC_WRAPPER": str(spy),
        "RUSTFLAGS": "-C strip=symbols",
        "CARGO_TARGET_DIR": str(tmp_path / "elsewhere"),
        "CARGO_INCREMENTAL": "1",
        "CARGO_PROFILE_RELEASE_PANIC": "abort",
        "CARGO_PROFILE_RELEASE_OPT_LEVEL": "1",
    }
    errors = game.holm("run", "--ticks", 1, env=env, status=3).errors
    assert "--> plugins/kettle/src/main.rs:1:4" in errors
    assert "panicked at plugins/kettle/src/main.rs:2:" in errors
    assert re.search(r"#0 \S*boil at plugins/kettle/src/main.rs:2:", errors)
    compiled = set(re.findall(r"--crate-name ([a-z]\w+)", (tmp_path / "calls").read_text()))
    assert compiled == {"deps", "kettle"}
    assert not (tmp_path / "elsewhere").exists()
    folder = sorted(os.listdir(game.path / "plugins/kettle"))
    assert folder == [".cargo", "Cargo.toml", "manifest.toml", "src"]


def test_crates_of_one_name_in_two_games_stay_apart(make_game):
    # Holm's own dependencies have a crate of this name too.
    games = {word: make_game(word) for word in ("north", "south")}
    for word, game in games.items():
        add_crate(game, "want", greeter(f'"{word}"'))
        os.utime(game.path / "plugins/want/src/main.rs", (1e9, 1e9))
    for run in [game.spawn("build") for game in games.values()]:
        run.wait()
    for word, game in games.items():
        assert said(game) == [f"[want] {word}"]


def test_cargo_runs_just_when_something_that_it_reads_has_changed(game):
    add_crate(game, "poster", greeter('include_str!("../word.txt")'), files={"word.txt": "one"})
    assert said(game) == ["[poster] one"]

    game.write("plugins/poster/notes.txt", "for nobody")
    game.write("broken/cargo", "#!/bin/sh\nexit 1\n").chmod(0o755)
    no_cargo = {"PATH": f"{game.path}/broken:{os.environ['PATH']}"}
    assert said(game, env=no_cargo) == ["[poster] one"]

    game.write("plugins/poster/word.txt", "two")
    assert "cargo ended with" in game.holm("build", env=no_cargo, status=1).errors
    assert said(game) == ["[poster] two"]

    # As when a backup is put back.
    os.utime(game.write("plugins/poster/word.txt", "three"), (1e9, 1e9))
    assert said(game) == ["[poster] three"]
    os.utime(game.write("plugins/poster/src/main.rs", greeter('"four"')), (1e9, 1e9))
    assert said(game) == ["[poster] four"]


SHARED = """
    use holm::prelude::*;

    #[derive(Component, Clone, Copy, Default)]
    #[repr(C)]
    pub struct Size { pub side: u32 }

    impl Size {
        pub fn measure(&self) -> u32 { self.side.pow(2) }
    }

    #[system]
    fn swell(sizes: Query<&mut Size>) {
        for size in sizes { size.side += 1; }
    }
"""

SURVEY = """
    use holm::prelude::*;

    #[system(after = "shapes.swell")]
    fn survey(shared: Query<&geometry::Size>, generated: Query<&deps::shapes::Size>) {
        for (one, same) in shared.iter().zip(&generated) {
            println!("{} {}", same.side, one.measure());
        }
    }

    holm::main!();
"""


def test_a_package_exports_a_crate_whose_types_and_systems_stay_its_own(game):
    exports = {"exports/Cargo.toml": cargo_toml("geometry"), "exports/src/lib.rs": SHARED}
    main = "use geometry as _;\nholm::main!();"
    add_crate(game, "shapes", main, 'geometry = { path = "exports" }\n', exports)
    add_crate(game, "survey", SURVEY, 'geometry = "*"\n', deps=["shapes"])
    game.configure(entities=[{"components": {"Size": {"side": 2}}}])
    assert said(game) == ["[survey] 3 9"]
    game.replace("plugins/shapes/exports/src/lib.rs", "pow(2)", "pow(3)")
    os.utime(game.path / "plugins/shapes/exports/src/lib.rs", (1e9, 1e9))
    assert said(game) == ["[survey] 3 27"]


AWKWARD = r"""
    #include <holm/holm.hpp>
    enum class Option : std::int64_t { self = INT64_MIN, Self = -1, self_ = 1, match = 1 };
    HOLM_ENUM(Option, self, Self, self_, match);
    struct u8 {
      std::uint8_t type = 1;
      alignas(16) float crate = -0.5F;
      Option fn = Option::self;
      holm::List<holm::String> in = {"\"}; \\ é\n"};
    };
    HOLM_COMPONENT(u8, type, crate, fn, in);
    HOLM_PLUGIN(plugin) { plugin.system("u8", {.tick = holm::Manual()}, [] {}); }
"""

READER = """
    use deps::r#loop::{self as awkward, Option as Choice};

    #[holm::hook(start)]
    fn show(mut commands: holm::Commands, ask: holm::Ask<awkward::u8_>) {
        let value = awkward::u8 { r#type: 2, ..Default::default() };
        assert_eq!([value.r#fn, Choice::r#match], [Choice::self__, Choice::self_]);
        commands.spawn(awkward::u8 { crate_: 2.0 * value.crate_, ..value });
        ask.one(()).unwrap();
        deps::with!(absent { deps::absent::nothing() } else { present() });
    }

    deps::with!(r#loop { fn present() {} } else { compile_error!("it is there"); });
    deps::with!(absent { use deps::absent::Nothing; });

    holm::main!();
"""


def test_deps_copes_with_any_names_gaps_and_text(game):
    game.add_package("loop", {"loop.cpp": AWKWARD})
    add_crate(game, "reader", READER, deps=["loop"])
    value = {"type": 2, "crate": -1, "fn": "self", "in": ['"}; \\ é\n']}
    assert game.play(1)[1] == [{"loop.u8": value}]


def test_plain_cargo_and_tests_with_dependencies_of_their_own_work(game):
    main = "#[test] fn adds() { assert_eq!(oracle::SUM, 1 + 2); }\nholm::main!();"
    files = {
        "oracle/Cargo.toml": '[package]\nname = "oracle"\nedition = "2024"\n',
        "oracle/src/lib.rs": "pub const SUM: u32 = 3;",
    }
    add_crate(game, "sums", main, '[dev-dependencies]\noracle = { path = "oracle" }\n', files)
    assert "1 passed" in game.holm("test").output

    # This is how rust-analyzer learns of a crate.
    command = "cargo", "tree", "--offline", "--depth=1", "--prefix=none"
    tree = game.launch(*command, cwd=game.path / "plugins/sums").wait().output
    assert f"({ROOT}/bridges/rust/holm)" in tree
    assert f"deps v0.0.0 ({game.path}/build/" in tree


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("Cargo.toml", 'holm = "0.1"', "", 'list them under [dependencies] as holm = "0.1"'),
        ("Cargo.toml", 'name = "spin"', "", "plugins/spin/Cargo.toml:1: this crate has no name"),
        ("Cargo.toml", '"2024"', '"2024', "plugins/spin/Cargo.toml:4: not valid TOML"),
        ("src/main.rs", "ctx.dt()", "ctx.dt", "--> plugins/spin/src/main.rs:13:"),
        ("src/main.rs", 'stage = "movement"', "every = 0", "spin.turn: its rate or interval of 0"),
        ("src/main.rs", 'stage = "movement"', "per_player", "per_player needs the package"),
    ],
)
def test_a_mistake_is_named(game, file, old, new, complaint):
    game.copy(SPIN, "plugins/spin")
    game.configure()
    game.replace(f"plugins/spin/{file}", old, new)
    errors = game.holm("build", status=1).errors
    assert complaint in errors
    assert '"reason"' not in errors
