//! Says which system a fatal signal occurred in, and where. The process then dies by that signal.
//!
//! The summary line needs no memory. The stack does, and the heap may be corrupt or locked, so an alarm
//! and a second fault both end the report early.

use std::backtrace::Backtrace;
use std::ffi::{c_int, c_void};
use std::io::Write;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicI32, AtomicPtr, AtomicU64};

use super::failure::stack_lines;
use super::naming::package;

const SIGNAL_STACK_SIZE: usize = 1 << 20;
/// A report that hangs must end before the kernel's deadline, or it is taken for a hang.
const REPORT_TIMEOUT_SECONDS: u32 = 1;
const SIGNALS: [(c_int, &str); 6] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGABRT, "SIGABRT"),
    (libc::SIGTRAP, "SIGTRAP"),
];

static SYSTEM: AtomicPtr<String> = AtomicPtr::new(null_mut());
static TICK: AtomicU64 = AtomicU64::new(0);
static REPORTING_THREAD: AtomicI32 = AtomicI32::new(0);
static FATAL_SIGNAL: AtomicI32 = AtomicI32::new(0);

/// Names the running system while it lives, and then again the one that it was nested in.
pub struct RunningSystem(*mut String);

impl RunningSystem {
    #[allow(clippy::ptr_arg)] // An atomic holds only a thin pointer.
    pub fn enter(system: &'static String, tick: u64) -> Self {
        // Only the main thread writes these.
        let outer = Self(SYSTEM.load(Relaxed));
        TICK.store(tick, Release);
        SYSTEM.store(std::ptr::from_ref(system).cast_mut(), Release);
        outer
    }
}

impl Drop for RunningSystem {
    fn drop(&mut self) {
        SYSTEM.store(self.0, Release);
    }
}

/// Without the lock on standard error, which the thread may hold.
fn print(text: &[u8]) {
    // SAFETY: the pointer and the length are those of a slice.
    unsafe { libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len()) };
}

fn print_summary(signal: c_int, info: &libc::siginfo_t) -> std::io::Result<()> {
    let mut line = std::io::Cursor::new([0; 512]);
    // SAFETY: it is null, or points to a name that lives for ever.
    match unsafe { SYSTEM.load(SeqCst).as_ref() } {
        Some(system) => write!(line, "{system} crashed at tick {}: ", TICK.load(SeqCst))?,
        None => write!(line, "{} crashed outside a run: ", package())?,
    }
    line.write_all(SIGNALS.iter().find(|one| one.0 == signal).map_or("?", |one| one.1).as_bytes())?;
    if matches!(signal, libc::SIGSEGV | libc::SIGBUS) && info.si_code > 0 {
        // SAFETY: these two have an address when the processor raised them.
        write!(line, " at address {:p}", unsafe { info.si_addr() })?;
    }
    writeln!(line)?;
    print(&line.get_ref()[..line.position() as usize]);
    Ok(())
}

extern "C" fn reraise(_: c_int) {
    let signal = FATAL_SIGNAL.load(SeqCst);
    // SAFETY: all three may be called in a signal handler.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
        libc::_exit(128 + signal);
    }
}

extern "C" fn handle_signal(signal: c_int, info: &libc::siginfo_t, _: *mut c_void) {
    // SAFETY: it only returns a number.
    let thread = unsafe { libc::gettid() };
    match REPORTING_THREAD.compare_exchange(0, thread, SeqCst, SeqCst) {
        Ok(_) => FATAL_SIGNAL.store(signal, SeqCst),
        Err(reporter) if reporter == thread => reraise(signal),
        Err(_) => loop {
            std::thread::sleep(std::time::Duration::MAX);
        },
    }
    // SAFETY: `reraise` is safe as a signal handler.
    unsafe {
        libc::signal(libc::SIGALRM, reraise as *const () as usize);
        libc::alarm(REPORT_TIMEOUT_SECONDS);
    }
    print_summary(signal, info).ok();
    print(stack_lines(&Backtrace::force_capture()).as_bytes());
    reraise(signal);
}

/// So that an overflow of the thread's stack can be reported too.
pub fn install_signal_stack() {
    let memory = Box::leak(Box::<[u8]>::new_uninit_slice(SIGNAL_STACK_SIZE));
    let stack =
        libc::stack_t { ss_sp: memory.as_mut_ptr().cast(), ss_flags: 0, ss_size: memory.len() };
    // SAFETY: the memory is never freed, or used for anything else.
    unsafe { libc::sigaltstack(&stack, null_mut()) };
}

/// Under Yama, only a parent could attach a debugger otherwise.
pub fn allow_ptrace() {
    // SAFETY: it passes only numbers.
    unsafe { libc::prctl(libc::PR_SET_PTRACER, libc::PR_SET_PTRACER_ANY) };
}

pub fn install_crash_handler() {
    install_signal_stack();
    // SAFETY: all zeros is an empty `sigaction`, and `handle_signal` has the form that SA_SIGINFO wants.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handle_signal as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_NODEFER;
        for (signal, _) in SIGNALS {
            libc::sigaction(signal, &action, null_mut());
        }
    }
}
