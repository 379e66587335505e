//! A plugin's `main`: the handshake of plugin.proto, and then the runner.

use std::env;
use std::panic::catch_unwind;
use std::process::ExitCode;
use std::sync::Once;

use super::catalogue::{Catalogue, is_own};
use super::connection::{Channel, Connection, Received};
use super::failure::{catch_and_report, describe_panic, fail, install_panic_hook};
use super::runner::Runner;
use super::{crash, naming, spare};
use crate::data::declared::TypeInfo;
use crate::data::heap::{Phase, PhaseGuard};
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
        keeps_matches: true,
        takes_batches: true,
        can_be_spare: true,
    }
}

fn handshake(socket: &std::path::Path, token: String) -> Result<(Connection, v1::Welcome), String> {
    // Until the kernel has the token it cannot tell whose stream this is, so nothing goes there.
    let hello = catch_unwind(|| hello(token)).map_err(describe_panic)?;
    let channel = Channel::open(socket).map_err(|error| {
        format!("{} cannot reach the game at {}: {error}", naming::package(), socket.display())
    })?;
    let ended = |reason: &str| match reason {
        "" => "the game ended the handshake".to_owned(),
        _ => format!("the game ended the handshake: {reason}"),
    };
    let connection =
        Connection::attach(channel, hello).map_err(|status| ended(status.message()))?;
    match connection.receive(None) {
        Received::Message(message) => match *message {
            v1::to_plugin::Message::Welcome(welcome) => {
                let opened =
                    welcome.shortcut.iter().try_for_each(|paths| connection.open_pipes(paths));
                opened.map_err(|error| format!("cannot open the game's pipes: {error}"))?;
                Ok((connection, welcome))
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
    // SAFETY: this is the start of `main`, before any thread.
    if !unsafe { spare::wait_until_needed() } {
        return ExitCode::SUCCESS;
    }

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
    crash::install_crash_handler();
    crash::allow_ptrace();
    install_panic_hook();

    let setup = PhaseGuard::enter(Phase::Setup);
    let (connection, welcome) = match handshake(socket.as_ref(), token) {
        Ok((connection, welcome)) => (&*Box::leak(Box::new(connection)), welcome),
        Err(reason) => {
            eprintln!("{reason}");
            return ExitCode::FAILURE;
        }
    };
    let served = catch_and_report(connection, || {
        Catalogue::open(welcome);
        let plugin = Plugin::from_registrations();
        drop(setup);
        Runner::serve(connection, plugin);
    });
    served.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
