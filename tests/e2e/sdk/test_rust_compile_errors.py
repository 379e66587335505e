"""Misuse that must not compile.

Each case has `«right|wrong»` in it. All the right forms build together, so what fails a wrong one
is the difference. It is known by its error code or by Holm's own words, never by the compiler's.
"""

import re
import textwrap

import pytest

from fixtures.games import ROOT

PRELUDE = """
#![forbid(unsafe_code)]
#![allow(unused)]
use holm::prelude::*;
use std::{cell::Cell, sync::Mutex};

#[derive(Component, Clone, Copy)] #[repr(C)] struct A { n: u32, name: Text }
#[derive(Component, Clone, Copy)] struct B;
#[derive(Resource, Clone, Copy)] #[repr(C)] struct R { n: u32 }
#[derive(Event, Clone, Copy)] #[repr(C)] struct E { n: u32 }
holm::main!();
"""

TWICE = "can reach one value twice"
UNFIT = "cannot be a field in Holm's world"
STATIC = "cannot be a system|E0277|E0308"
ESCAPES = "E0521|E0597"


def system(parameters, body=""):
    return f"#[system] fn NAME({parameters}) {{ {body} }}"


def field(ty):
    return f"#[derive(Component, Clone, Copy)] #[repr(C)] struct NAME {{ it: {ty} }}"


CASES = {
    "one_query": (system("q: Query<(&mut A, «&B|&A»)>"), TWICE),
    "optional": (system("q: Query<(Option<«&A|&mut A»>, (Entity, «&B|&A»))>"), TWICE),
    "two_queries": (system("p: Query<&A>, q: Query<«&A|&mut A»>"), TWICE),
    "not_apart": (
        system("p: Query<(&mut A, «&B|Option<&B>»)>, q: Query<&mut A, Without<B>>"),
        TWICE,
    ),
    "resources": (system("p: Res<R>, q: «Res|ResMut»<R>"), TWICE),
    "closure": (
        """#[setup] fn NAME(plugin: &mut Plugin) {
            plugin.system("NAME", SystemOptions::new(), |p: Query<&A>, q: Query<«&A|&mut A»>| {});
        }""",
        TWICE,
    ),
    "get_while_iterating": (
        system("mut q: Query<(Entity, &mut A)>", "for (e, a) in «&q|&mut q» { q.get(e); }"),
        "E0502",
    ),
    "two_look_ups": (
        system(
            "mut q: Query<&mut A>",
            "let a = q.«get|get_mut»(Entity::NULL); let b = q.get(Entity::NULL); drop((a, b));",
        ),
        "E0502",
    ),
    "write_through_a_read": (system("q: Query<«&mut A|&A»>", "for a in q { a.n = 1; }"), "E0594"),
    "row_in_a_static": (
        system(
            "q: Query<&A>",
            "static KEPT: Mutex<Vec<«A|&A»>> = Mutex::new(Vec::new());"
            "KEPT.lock().unwrap().extend(q);",
        ),
        ESCAPES,
    ),
    "events_in_private_state": (
        system(
            "events: Reader<E>, mut kept: Private<Vec<Box<dyn std::any::Any>>>",
            "for event in events { kept.push(Box::new(«*event|event»)); }",
        ),
        ESCAPES + "|lifetime",
    ),
    "query_on_a_thread": (
        system("q: Query<&A>", "let n = q.len(); std::thread::spawn(move || «n|q.len()»);"),
        ESCAPES,
    ),
    "static_query": (system("q: Query<«'_|'static», &A>"), STATIC),
    "static_event": (system("event: &«|'static» E"), STATIC),
    "commands_in_parallel": (
        system(
            "mut q: Query<Entity>, mut commands: Commands",
            "«q.iter().for_each|q.par_each»(|e| commands.despawn(e));",
        ),
        "E0277",
    ),
    "draws_in_parallel": (
        system(
            "ctx: &Context, mut q: Query<&mut A>",
            "let rng = ctx.rng()«.forks()|»; q.par_each(|a| a.n = rng.fork(1u64).below(9));",
        ),
        "E0277",
    ),
    "native_bool": (field("«Bool|bool»"), UNFIT),
    "reference": (field("«Text|&'static str»"), UNFIT),
    "pointer_sized": (field("[«u64|usize»; 2]"), UNFIT),
    "in_a_list": (field("List<«u32|char»>"), UNFIT),
    "native_enum": (
        "«#[enumeration]|#[derive(Clone, Copy)]» #[repr(u8)] enum Way { Up } " + field("Way"),
        UNFIT,
    ),
    "no_layout": (field("u8").replace("#[repr(C)]", "«#[repr(C)]|»"), r"needs #\[repr\(C\)\]"),
    "packed": (field("u8").replace("repr(C)", "repr(C«|, packed»)"), "cannot share this"),
    "wrong_role": (system("q: Query<«&A|&R»>"), "does not derive `holm::Component`|cannot give"),
    "bare_component": (system("it: «&E|&A»"), "take a component with Query"),
    "unknown_option": ('#[system(«stage|stag» = "ai")] fn NAME() {}', "E0599"),
}


def program(cases, form):
    text = PRELUDE.lstrip()
    for name in cases:
        code = textwrap.dedent(CASES[name][0]).replace("NAME", name)
        text += re.sub(r"«(.*?)\|(.*?)»", lambda choice: choice[form], code) + "\n"
    return text


@pytest.fixture
def build(game):
    game.copy(ROOT / "tests/e2e/games/rust/spin", "plugins/spin")
    game.configure()

    def run(code, status):
        game.write("plugins/spin/src/main.rs", code)
        return game.holm("build", status=status).errors

    return run


def test_the_right_forms_build_and_start(build):
    build(program(CASES, 1), 0)


def test_each_wrong_form_is_refused_for_its_reason(build):
    missed = {}
    for name, (_, reason) in CASES.items():
        errors = build(program([name], 2), None)
        # Rust 1.85 puts the message of a failed constant under the source, and not in the heading.
        told = re.search(f"(^error|program panicked at).*({reason})", errors, re.M)
        if "does not build" not in errors or not told:
            missed[name] = errors
    assert not missed, "\n".join(f"== {name}\n{errors}" for name, errors in missed.items())
