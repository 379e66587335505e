//! The wait of a process that the kernel has started ahead of need.

use std::io::Read;

const VARIABLE: &str = "HOLM_SPARE";

/// Returns whether the process is needed. If so, it is from then on like one that was no spare.
///
/// # Safety
///
/// No other thread may use the environment meanwhile.
pub unsafe fn wait_until_needed() -> bool {
    if std::env::var_os(VARIABLE).is_none() {
        return true;
    }
    if std::io::stdin().read_exact(&mut [0]).is_err() {
        return false;
    }
    // SAFETY: the caller guarantees it.
    unsafe { std::env::remove_var(VARIABLE) };
    true
}
