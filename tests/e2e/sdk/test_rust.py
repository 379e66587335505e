"""What is particular to Rust plugins at run time. The packages are in games/rust."""

import re

import pytest

from fixtures.games import ROOT

PACKAGES = ROOT / "tests/e2e/games/rust"
SCENE = [{"count": 64, "components": {"Number": {"value": 5}}}]


def line_of(marker):
    lines = (PACKAGES / "trials/src/faults.rs").read_text().splitlines()
    [number] = [n for n, line in enumerate(lines, 1) if line.endswith(f"// {marker}.")]
    return f"plugins/trials/src/faults.rs:{number}:"


@pytest.fixture
def trials(built_game):
    def fill(game):
        game.copy(PACKAGES / "trials", "plugins/trials")
        game.configure(entities=SCENE)

    return built_game("rust-trials", fill)


@pytest.mark.parametrize("package", ["farm", "trials"])
def test_a_package_passes_its_unit_tests(game, package):
    game.copy(PACKAGES / package, f"plugins/{package}")
    game.configure()
    passed = re.findall(r"(\d+) passed; 0 failed", game.holm("test").output)
    files = (PACKAGES / package).rglob("*.rs")
    assert sum(map(int, passed)) == sum(file.read_text().count("#[test]") for file in files)


def fail(game, fault, **env):
    """What it prints. The first run must be undone and skipped."""
    flags = "--ticks", 2, "--dump", "dump.json"
    result = game.holm("run", *flags, env={"FAULT": fault} | env, status=3, cwd=game.path)
    assert re.findall(r'"value": (\d+)', game.read("dump.json")) == ["5"] * 64
    return result.errors


@pytest.mark.parametrize("fault", ["panic", "parallel"])
def test_a_panic_is_a_failed_run_with_its_message_and_stack(trials, fault):
    errors = fail(trials, fault, RUST_BACKTRACE="0")
    assert re.search(rf"trials\.fail .*panicked at \S*{line_of('The panic')}5: no more tea", errors)
    assert re.search(rf"#0 trials::faults::give_up at \S*{line_of('The panic')}", errors)
    assert re.search(r"#1 \S+ at \S*plugins/trials/src/faults.rs", errors)
    assert not re.search(r"#\d+ .*(holm_|holm::|std::|core::|libc)", errors)


def test_a_segfault_names_its_system_and_its_line(trials):
    errors = fail(trials, "segfault")
    assert "[trials] trials.fail crashed at tick 0: SIGSEGV at address 0x8\n" in errors
    assert re.search(rf"#0 trials::faults::follow at \S*{line_of('The segfault')}", errors)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("overflow", "trials.fail crashed at tick 0: SIGSEGV"),
        ("error", "invalid digit found in string"),
        ("smuggled", "on a thread that is not part of the run; keep a String"),
    ],
)
def test_other_failures_say_their_cause(trials, fault, complaint):
    assert complaint in fail(trials, fault)


def test_a_panic_that_the_plugin_catches_is_no_failure(trials):
    _, entities = trials.play(2, env={"FAULT": "caught"})
    assert {"trials.Number": {"value": 6}} in entities


def test_private_state_goes_through_a_save_as_a_struct(trials):
    trials.holm("run", "--ticks", 2, "--save", trials.path / "a.save")
    result = trials.holm("run", "--ticks", 1, "--load", trials.path / "a.save")
    assert "[trials] log: é0 é1 é2\n" in result.output


def test_a_backend_holds_its_frames_back(trials):
    lengths = re.findall(r"dt (\S+)", trials.holm("run", env={"PACED": "1"}).output)
    assert len(lengths) == 4
    assert sum(map(float, lengths)) >= 0.199


def test_the_plan_has_what_the_attributes_say(trials):
    plan = trials.holm("plan").output
    timings = dict(re.findall(r"Fixed, every (\S+) s.*\n  stage \w+\n    trials\.(\S+)", plan))
    assert timings == {"0.0333667": "broadcast-rate", "0.1": "single_tenth", "0.3": "sum_of_tenths"}
