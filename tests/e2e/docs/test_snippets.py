"""Every block of code in the manual quotes a file that CI builds, or is run by a test."""

import re
import shlex
import subprocess
import textwrap
from functools import cache
from pathlib import Path

import pytest

from fixtures.games import HOLM, ROOT
from fixtures.snippets import PAGES, all_snippets, snippets_in, without_caption

SHELLS = ("sh", "console")

# What the manual may quote, and the test or CMake file that builds it and has it run.
BUILT_BY = {
    "examples/arena": "tests/e2e/fixtures/arena_game.py",
    "examples/realm": "tests/e2e/examples/test_realm.py",
    "examples/shop": "tests/plugins/CMakeLists.txt",
    "examples/village": "tests/e2e/examples/test_village.py",
    "tests/conformance/cpp": "tests/conformance/conftest.py",
    "tests/e2e/editor/test_content.py": None,  # It is a test.
    "tests/e2e/games/camp": "tests/e2e/plugins/test_net_replication.py",
    "tests/e2e/games/inn": "tests/e2e/plugins/test_effects.py",
    "tests/e2e/games/rust/farm": "tests/e2e/sdk/test_rust.py",
    "tests/e2e/games/rust/spin": "tests/e2e/tools/test_rust_packages.py",
    "tests/e2e/kernel/test_ecs.py": None,
    "tests/e2e/kernel/test_settings.py": None,
    "tests/e2e/plugins/test_ui.py": None,
    "tests/plugin-sdk/lifecycle": "tests/plugin-sdk/CMakeLists.txt",
    "tests/plugin-sdk/manual.cpp": "tests/plugin-sdk/CMakeLists.txt",
    "tests/plugin-sdk/samples/armoury.cpp": "tests/e2e/sdk/test_cpp.py",
    "tests/plugin-sdk/samples/bank.cpp": "tests/plugin-sdk/compiler_test.cpp",
    "tests/plugin-sdk/samples/bounce.cpp": "tests/plugin-sdk/compiler_test.cpp",
    "tests/plugin-sdk/samples/bounce_test.cpp": "tests/e2e/sdk/test_cpp.py",
    "tests/plugin-sdk/samples/motion.cpp": "tests/plugin-sdk/compiler_test.cpp",
    "tests/plugin-sdk/samples/tavern.cpp": "tests/plugin-sdk/compiler_test.cpp",
    "tests/plugin-sdk/scenarios/outside.cpp": "tests/plugin-sdk/CMakeLists.txt",
    "tests/plugin-sdk/scenarios/timing.cpp": "tests/plugin-sdk/CMakeLists.txt",
    "tests/plugins/witness": "tests/plugins/CMakeLists.txt",
    "tools/scaffold/templates/cpp": "tests/e2e/tools/test_new.py",
}


def each_snippet(is_chosen):
    chosen = [one for one in all_snippets() if is_chosen(one)]
    return pytest.mark.parametrize("snippet", chosen, ids=[one.place for one in chosen])


def quotes(text, source):
    """Whether `text` is consecutive whole lines of `source`, apart from their common indent."""
    wanted, lines = textwrap.dedent(text), source.splitlines(keepends=True)
    count = len(wanted.splitlines())
    runs = ("".join(lines[at : at + count]) for at in range(len(lines)))
    return count > 0 and any(textwrap.dedent(run) == wanted for run in runs)


def commands_in(snippet):
    """The words of each command of a block of shell, up to any `--`."""
    for line in snippet.text.replace("\\\n", "").splitlines():
        if snippet.language == "console" and not line.startswith("$ "):
            continue
        for command in line.removeprefix("$ ").split(" && "):
            if words := shlex.split(command, comments=True):
                yield words[: words.index("--")] if "--" in words else words


@cache
def help_of(*command):
    return subprocess.run([*command, "--help"], check=True, capture_output=True, text=True).stdout


def test_a_quotation_is_whole_consecutive_lines():
    source = "int f() {\n  a();\n  if (b)\n    c();\n}\n"
    assert quotes("a();\nif (b)\n  c();\n", source)
    for text in ["", "a()\n", "f() {\n", "a();\n  c();\n", "if (b)\nc();\n", "if (b)\na();\n"]:
        assert not quotes(text, source)


def test_a_comment_belongs_to_the_block_just_below_it():
    page = "<!-- from: a.py -->\n```python\na\n```\n<!-- run: b -->\n\n```\nb\n```\n"
    found = [(one.place, one.source, one.key, one.text) for one in snippets_in("page", page)]
    assert found == [("page:1", "a.py", None, "a\n"), ("page:7", None, None, "b\n")]


def test_no_block_is_overlooked():
    fences = sum(len(re.findall(r"```|~~~", page.read_text())) for page in PAGES)
    assert fences == 2 * len(all_snippets())


def test_every_block_of_code_says_what_checks_it():
    code = [one for one in all_snippets() if one.language not in ("", *SHELLS)]
    assert [one.place for one in code if not one.source and not one.key] == []


@each_snippet(lambda one: one.source)
def test_it_quotes_a_file_that_is_built(snippet):
    assert any(Path(snippet.source).is_relative_to(built) for built in BUILT_BY)
    assert quotes(without_caption(snippet.text), (ROOT / snippet.source).read_text())


def test_what_may_be_quoted_is_named_by_what_builds_it():
    for built, builder in BUILT_BY.items():
        assert (ROOT / built).exists()
        if builder:
            assert re.search(rf"\b{Path(built).stem}\b", (ROOT / builder).read_text()), built


def test_each_block_that_is_to_be_run_is_taken_by_a_test():
    tests = "".join(file.read_text() for file in ROOT.glob("tests/e2e/*/test_*.py"))
    taken = set(re.findall(r'\bsnippets\("(\S+)"\)', tests))
    assert {one.key for one in all_snippets() if one.key} == taken


@each_snippet(lambda one: one.language in SHELLS)
def test_its_commands_flags_and_examples_exist(snippet):
    for program, *words in commands_in(snippet):
        for word in words:
            assert not word.startswith("examples/") or (ROOT / word).exists()
        if program == "./dev":
            assert re.search(rf"^  {words[0]} ", help_of(ROOT / "dev"), re.MULTILINE)
        elif Path(program).name == "holm":
            command, *arguments = words[2:] if words[0] == "-C" else words
            usage = help_of(HOLM, command)
            assert f"Usage: holm {command}" in usage
            flags = {word for word in arguments if word.startswith("--")}
            assert flags <= set(re.findall(r"--[\w-]+", usage))


@pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])
def test_its_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\(([^#):]+)[#)]", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
