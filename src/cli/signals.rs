//! Ctrl-C, SIGTERM and SIGHUP.
//!
//! While the engine runs, a signal asks it to stop, so that what is known can be printed and saved. At
//! any other time, such as while waiting for input, there is nothing to save and the process ends at once.

use super::outcome::Status;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock};

static CANCEL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);

pub fn install() {
    // `nohup` protects a job by ignoring SIGHUP, and the handler would undo that.
    let is_protected = ignore_hangups();
    // Without a handler, a signal still ends the process.
    _ = ctrlc::set_handler(|| {
        CANCEL.store(true, SeqCst);
        if !IS_DEFERRED.load(SeqCst) {
            std::process::exit(Status::Interrupted as i32);
        }
    });
    if is_protected {
        ignore_hangups();
    }
}

/// Returns whether they were ignored already.
fn ignore_hangups() -> bool {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no code, and no other thread changes this one's action.
    return unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } == libc::SIG_IGN;
    #[cfg(not(unix))]
    false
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
    let was_deferred = IS_DEFERRED.swap(true, SeqCst);
    let result = work();
    IS_DEFERRED.store(was_deferred, SeqCst);
    result
}

pub fn was_received() -> bool {
    CANCEL.load(SeqCst)
}
