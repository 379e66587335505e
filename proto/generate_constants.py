#!/usr/bin/env python3
"""Writes holm/layout/constants.toml out in each language.

The results are committed, since plugins are built from the source tree by their own languages'
tools. tests/python/test_layout_constants.py fails if one is stale.
"""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
TABLE = "proto/holm/layout/constants.toml"
NOTICE = f"Code generated from {TABLE}. DO NOT EDIT."


class Constant(NamedTuple):
    name: str
    value: int
    about: str
    type: str = "u32"

    @property
    def camel(self) -> str:
        return self.name.title().replace("_", "")

    @property
    def literal(self) -> str:
        return str(self.value) if self.value < 256 else hex(self.value)


def _block(constants: list[Constant], comment: str, define: Callable[[Constant], str]) -> str:
    """Each definition follows its comment, and has the same indentation."""
    indent = comment.removesuffix(comment.lstrip())
    return "\n".join(
        "".join(f"{comment} {line}\n" for line in one.about.splitlines())
        + f"{indent}{define(one)}\n"
        for one in constants
    )


def _cpp(constants: list[Constant], operations: list[Constant]) -> str:
    def define(one: Constant) -> str:
        bits = 32 if one.type == "u32" else 64
        return f"inline constexpr std::uint{bits}_t k{one.camel} = {one.literal};"

    variants = _block(operations, "  ///", lambda one: f"k{one.camel} = {one.literal},")
    return (
        f"// {NOTICE}\n#pragma once\n\n#include <cstdint>\n\nnamespace holm::layout {{\n\n"
        f"{_block(constants, '///', define)}\nenum class Op : std::uint32_t {{\n{variants}}};\n\n"
        "}  // namespace holm::layout\n"
    )


def _rust(constants: list[Constant], operations: list[Constant]) -> str:
    def define(one: Constant) -> str:
        rust_type = "usize" if one.type == "size" else one.type
        return f"pub const {one.name.upper()}: {rust_type} = {one.literal};"

    variants = _block(operations, "    ///", lambda one: f"{one.camel} = {one.literal},")
    return (
        f"//! {NOTICE}\n\n{_block(constants, '///', define)}\n"
        f"#[derive(Clone, Copy, PartialEq)]\npub enum Op {{\n{variants}}}\n"
    )


def _with_prefix(operations: list[Constant]) -> list[Constant]:
    return [one._replace(name=f"op_{one.name}") for one in operations]


def _python(constants: list[Constant], operations: list[Constant]) -> str:
    def define(one: Constant) -> str:
        return f"{one.name.upper()} = {one.literal.upper().replace('0X', '0x')}"

    return f'"""{NOTICE}"""\n\n{_block(constants + _with_prefix(operations), "#", define)}'


def _go(constants: list[Constant], operations: list[Constant]) -> str:
    def define(one: Constant) -> str:
        return f"const {one.name[0]}{one.camel[1:]} = {one.literal}"

    body = _block(constants + _with_prefix(operations), "//", define)
    return f"// {NOTICE}\n\npackage main\n\n{body}"


def generate() -> dict[Path, str]:
    """The text of each generated file."""
    table = tomllib.loads((ROOT / TABLE).read_text())
    constants, operations = (
        [Constant(name, **entry) for name, entry in table[section].items()]
        for section in ("constants", "operations")
    )
    writers = {
        "proto/holm/layout/constants.hpp": _cpp,
        "bridges/rust/holm/src/data/layout.rs": _rust,
        "bridges/python/holm/_data/layout.py": _python,
        "examples/fountain/plugins/fountain/layout.go": _go,
    }
    return {ROOT / path: write(constants, operations) for path, write in writers.items()}


if __name__ == "__main__":
    for path, text in generate().items():
        path.write_text(text)
