//! Turns a panic into the reason for which a run failed.

use std::any::Any;
use std::backtrace::Backtrace;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;

use super::connection::Connection;
use crate::data::heap::{Phase, phase};
use crate::v1;

/// The payload with which `ctx.refuse` unwinds.
pub struct Refusal;

/// The payload of a failure whose stack would say nothing.
struct FailureReason(String);

/// The message of the last panic that the main thread will catch, its location and its stack.
static LAST_PANIC: Mutex<Option<(String, String, Backtrace)>> = Mutex::new(None);

/// Fails the plugin, with no backtrace.
pub fn fail(reason: String) -> ! {
    resume_unwind(Box::new(FailureReason(reason)))
}

fn message_of(payload: &dyn Any) -> String {
    let text = payload.downcast_ref::<&str>().copied();
    text.or(payload.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("a value that is no text")
        .into()
}

/// Keeps the stack of a panic for the report, whatever `RUST_BACKTRACE` says. A panic on a thread
/// of the plugin's own ends only that thread, and is printed as usual.
pub fn install_panic_hook() {
    let default_hook = std::panic::take_hook();
    let main = std::thread::current().id();
    std::panic::set_hook(Box::new(move |panic| {
        if !cfg!(panic = "unwind") || (std::thread::current().id() != main && phase() != Phase::Run)
        {
            return default_hook(panic);
        }
        let game = format!("{}/", std::env::var("HOLM_GAME").unwrap_or("/".into()));
        let location = panic.location().map(ToString::to_string).unwrap_or_default();
        let location = location.strip_prefix(&game).unwrap_or(&location).into();
        *LAST_PANIC.lock().unwrap() =
            Some((message_of(panic.payload()), location, Backtrace::force_capture()));
    }));
}

/// The plugin's own frames, as lines. The standard library and this crate only pass calls on.
pub fn stack_lines(stack: &Backtrace) -> String {
    const MAX_FRAMES: usize = 40;
    let text = stack.to_string();
    let mut frames: Vec<(&str, &str)> = Vec::new();
    for line in text.lines().map(str::trim) {
        match (line.strip_prefix("at "), frames.last_mut()) {
            (Some(location), Some(frame)) => frame.1 = location.trim_start_matches("./"),
            _ => frames.push((line.split_once(": ").map_or(line, |(_, name)| name), "")),
        }
    }
    let is_foreign = |&(name, location): &(&str, &str)| {
        if name.contains("holm_dispatch") || name.contains("holm_avx2") {
            return true;
        }
        let name = name.trim_start_matches('<');
        ["std::", "core::", "holm::", "rayon_core::", "__rust", "__libc_", "unknown>"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
            || ["/library/core/", "/library/std/", "/library/alloc/", "bridges/rust/holm/src/"]
                .iter()
                .any(|part| location.contains(part))
    };
    frames.retain(|frame| !is_foreign(frame));
    // What called the plugin's code is the same in every failure.
    while frames.last().is_some_and(|(name, location)| {
        location.is_empty() || name.ends_with("main") || location.contains("sysdeps/")
    }) {
        frames.pop();
    }
    let mut lines = String::new();
    for (number, (name, location)) in frames.iter().take(MAX_FRAMES).enumerate() {
        let at = if location.is_empty() { "" } else { " at " };
        lines += &format!("  #{number} {name}{at}{location}\n");
    }
    if frames.len() > MAX_FRAMES {
        lines += &format!("  ... and more than these {MAX_FRAMES} frames\n");
    }
    lines
}

/// Prints the stack of a panic, and returns its message.
pub fn describe_panic(cause: Box<dyn Any + Send>) -> String {
    let cause = match cause.downcast::<FailureReason>() {
        Ok(reason) => return reason.0,
        Err(cause) => message_of(&*cause),
    };
    match LAST_PANIC.lock().unwrap().take() {
        Some((message, location, stack)) if message == cause => {
            // A standard error that is gone is no reason to lose the message too.
            write!(std::io::stderr(), "panicked at {location}: {message}\n{}", stack_lines(&stack))
                .ok();
            format!("panicked at {location}: {message}")
        }
        _ => format!("panicked: {cause}"),
    }
}

/// If `work` panics, tells the kernel and returns `None`. The process must then exit.
pub fn catch_and_report<T>(connection: &Connection, work: impl FnOnce() -> T) -> Option<T> {
    let report = |cause| {
        std::io::stdout().flush().ok();
        connection
            .send(v1::from_plugin::Message::Failed(v1::Failed { reason: describe_panic(cause) }));
        connection.finish();
    };
    catch_unwind(AssertUnwindSafe(work)).map_err(report).ok()
}
