//! Ctrl-C, SIGTERM and SIGHUP.
//!
//! While the engine runs, a signal asks it to stop, so that what is known can be printed and saved. At
//! any other time, such as while waiting for input, there is nothing to save and the process ends at once.

use super::outcome::Status;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::ffi::c_int;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock};

static CANCEL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static ENDS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static HAD_CTRL_C: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

#[cfg(unix)]
const SIGNALS: [c_int; 3] = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [c_int; 2] = [SIGINT, SIGTERM];

pub fn install() {
    // `nohup`, and a shell that starts a job in the background, protect it by ignoring a signal.
    for signal in SIGNALS.into_iter().filter(|&signal| !is_ignored(signal)) {
        let ends = ENDS_AT_ONCE.clone();
        // Without a handler, a signal still ends the process.
        _ = match signal {
            SIGINT if cfg!(unix) => flag::register_conditional_default(signal, ends)
                .and_then(|_| flag::register(signal, HAD_CTRL_C.clone())),
            _ => flag::register_conditional_shutdown(signal, Status::Interrupted as c_int, ends),
        }
        .and_then(|_| flag::register(signal, CANCEL.clone()));
    }
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads the current one into it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}

/// Dies of a Ctrl-C that was deferred. A shell ends its loop only for a command that did so, and shows the status 130.
pub fn finish() {
    if cfg!(unix) && HAD_CTRL_C.load(SeqCst) {
        _ = low_level::emulate_default_handler(SIGINT);
    }
}

/// Stops all work, as a signal does.
pub fn cancel() {
    CANCEL.store(true, SeqCst);
}

pub fn cancel_flag() -> Arc<AtomicBool> {
    CANCEL.clone()
}

/// Runs `work`, which watches the cancel flag or is soon over, without letting a signal end the process.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    let ended_at_once = ENDS_AT_ONCE.swap(false, SeqCst);
    let result = work();
    ENDS_AT_ONCE.store(ended_at_once, SeqCst);
    result
}

pub fn was_received() -> bool {
    CANCEL.load(SeqCst)
}
