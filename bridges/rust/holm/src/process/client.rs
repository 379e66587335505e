//! A plugin's `main`: the handshake of plugin.proto, and then the runner.

use std::env;
use std::panic::catch_unwind;
use std::process::ExitCode;
use std::sync::Once;

use super::catalogue::{Catalogue, is_own};
use super::failure::{explain, fail, or_report, watch_panics};
use super::connection::{Connection, Link, Received};
use super::runner::Runner;
use super::{crash, naming};
use crate::data::declared::TypeInfo;
use crate::data::heap::{InPhase, Phase};
use crate::{Plugin, v1};

const PROTOCOL_VERSION: u32 = 1;

fn hello(token: String) -> v1::Hello {
    let mut all: Vec<_> = TypeInfo::all().collect();
    all.sort_by_cached_key(|info| info.name());
    let (own, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|info| is_own(&info.name()));
    if let Some(pair) = own.windows(2).find(|pair| pair[0].name() == pair[1].name()) {
        let name = pair[0].name();
        fail(format!("two Rust types are both called {name}; give one #[holm(name = \"...\")]"));
    }
    let mut imports: Vec<_> = others.into_iter().map(TypeInfo::as_import).collect();
    imports.dedup();
    v1::Hello {
        versions: vec![PROTOCOL_VERSION],
        token,
        pid: std::process::id(),
        language: "Rust".into(),
        types: own.into_iter().map(TypeInfo::as_own).collect(),
        imports,
        takes_shortcut: true,
        keeps_matches: false,
    }
}

fn shake_hands(socket: &std::path::Path, token: String) -> Result<(Link, v1::Welcome), String> {
    // Until the kernel has the token it cannot tell whose stream this is, so nothing goes there.
    let hello = catch_unwind(|| hello(token)).map_err(explain)?;
    let connection = Connection::open(socket).map_err(|error| {
        format!("{} cannot reach the game at {}: {error}", naming::package(), socket.display())
    })?;
    let ended = |reason: &str| match reason {
        "" => "the game ended the handshake".to_owned(),
        _ => format!("the game ended the handshake: {reason}"),
    };
    let link = Link::attach(connection, hello).map_err(|status| ended(status.message()))?;
    match link.receive(None) {
        Received::Message(message) => match *message {
            v1::to_plugin::Message::Welcome(welcome) => {
                let opened =
                    welcome.shortcut.iter().try_for_each(|paths| link.open_shortcut(paths));
                opened.map_err(|error| format!("cannot open the game's pipes: {error}"))?;
                Ok((link, welcome))
            }
            _ => Err("the kernel sent a message out of turn".into()),
        },
        Received::End(reason) => Err(ended(&reason)),
        Received::Nothing => Err(ended("")),
    }
}

/// Serves the program's systems until the game ends. `exporters` lists the crates that are other
/// plugins'.
pub fn serve(exporters: Option<&'static str>) -> ExitCode {
    static SERVED: Once = Once::new();
    assert!(!SERVED.is_completed(), "a process is one plugin");
    SERVED.call_once(|| naming::set_exporters(exporters.unwrap_or_default()));

    let (Some(socket), Ok(token), false) =
        (env::var_os("HOLM_SOCKET"), env::var("HOLM_TOKEN"), naming::package().is_empty())
    else {
        eprintln!(
            "{} is a Holm plugin, which needs HOLM_SOCKET, HOLM_TOKEN and HOLM_PACKAGE from a running \
             game. List its package in game.toml, and use `holm run`.",
            env::args_os().next().unwrap_or_default().to_string_lossy()
        );
        return ExitCode::from(2);
    };
    crash::report_crashes();
    crash::admit_debuggers();
    watch_panics();

    let setup = InPhase::enter(Phase::Setup);
    let (link, welcome) = match shake_hands(socket.as_ref(), token) {
        Ok((link, welcome)) => (&*Box::leak(Box::new(link)), welcome),
        Err(reason) => {
            eprintln!("{reason}");
            return ExitCode::FAILURE;
        }
    };
    let served = or_report(link, || {
        Catalogue::open(welcome);
        let plugin = Plugin::gather();
        drop(setup);
        Runner::serve(link, plugin);
    });
    served.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
