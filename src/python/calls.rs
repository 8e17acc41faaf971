//! Library calls that keep to a call's limits, leave the interpreter free, and obey Ctrl-C.

use crate::{BigInt, BigUint, Limits, Session, Stopped, WriteError};
use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyOSError, PyTimeoutError, PyUserWarning, PyValueError,
};
use pyo3::prelude::*;
use std::fmt::Display;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A call that takes less than this is not worth a thread.
const SHORT_CALL: Duration = Duration::from_millis(10);
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

pub fn bad_input(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn warn(py: Python, message: String) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (message, py.get_type::<PyUserWarning>())).map(drop)
}

impl From<Stopped> for PyErr {
    fn from(stopped: Stopped) -> Self {
        match stopped {
            Stopped::Timeout => PyTimeoutError::new_err(stopped.to_string()),
            Stopped::OutOfMemory { .. } | Stopped::OutOfNodeIds => {
                PyMemoryError::new_err(stopped.to_string())
            }
            Stopped::Cancelled => PyKeyboardInterrupt::new_err(()),
            _ => bad_input(stopped),
        }
    }
}

/// The error that Python's own `open` would raise.
pub fn os_error(error: std::io::Error, path: &Path) -> PyErr {
    match error.raw_os_error() {
        Some(code) => PyOSError::new_err((code, error.kind().to_string(), path.as_os_str().to_owned())),
        None => error.into(),
    }
}

pub fn write_error(error: WriteError) -> PyErr {
    match error {
        WriteError::Io(error) => error.into(),
        WriteError::Stopped(stopped) => stopped.into(),
        error => bad_input(error),
    }
}

/// A number of generations, or a length.
pub fn count(value: BigInt, name: &str) -> PyResult<BigUint> {
    value.try_into().map_err(|_| bad_input(format_args!("{name} must not be negative")))
}

#[derive(FromPyObject)]
pub enum Memory {
    #[pyo3(annotation = "int")]
    Bytes(u64),
    #[pyo3(annotation = "str")]
    Text(String),
}

pub fn limits(
    timeout: Option<f64>,
    max_gens: Option<BigInt>,
    memory: Option<Memory>,
    threads: Option<i64>,
) -> PyResult<Limits> {
    let seconds = |seconds| {
        Duration::try_from_secs_f64(seconds)
            .map_err(|_| bad_input("timeout must be a number of seconds, or None"))
    };
    let bytes = |memory| match memory {
        Memory::Bytes(bytes) => Limits::parse_memory(&bytes.to_string()),
        Memory::Text(text) => Limits::parse_memory(&text),
    };
    let thread_count = |count: i64| {
        let count = usize::try_from(count)
            .ok()
            .filter(|&count| count <= Limits::MAX_THREADS)
            .and_then(|it| it.try_into().ok());
        count.ok_or_else(|| bad_input(format_args!("threads must be from 1 to {}", Limits::MAX_THREADS)))
    };
    Ok(Limits {
        timeout: timeout.filter(|&seconds| seconds != f64::INFINITY).map(seconds).transpose()?,
        max_generation: max_gens.map(|value| count(value, "max_gens")).transpose()?,
        memory_bytes: memory.map(bytes).transpose().map_err(bad_input)?,
        threads: threads.map(thread_count).transpose()?,
        ..Limits::default()
    })
}

/// Runs `work` on a thread of its own, because only the calling thread can notice a signal.
pub fn long<T: Send>(py: Python, limits: Limits, work: impl FnOnce(&Limits) -> T + Send) -> PyResult<T> {
    let cancel = Arc::<AtomicBool>::default();
    let (limits, (alive, is_over)) = (limits.with_cancel(cancel.clone()), channel::<()>());
    py.detach(move || {
        std::thread::scope(|scope| {
            // The channel closes when the work ends, however it does.
            let worker = scope.spawn(move || {
                let _alive = alive;
                work(&limits)
            });
            let mut signals = Ok(());
            while signals.is_ok() && is_over.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                // A daemon thread may still be here while the interpreter shuts down.
                signals = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
            }
            cancel.store(true, Relaxed);
            let result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            signals.map(|()| result)
        })
    })
}

/// Like `long`, for work that is often over in microseconds. It gets a moment on the calling thread first, and starts
/// again if that was not enough.
pub fn call<T: Send>(py: Python, limits: Limits, work: impl Fn(&Limits) -> T + Sync) -> PyResult<T> {
    let end = Instant::now() + SHORT_CALL;
    let result = py.detach(|| work(&Limits { cancel_at: Some(end), ..limits.clone() }));
    if Instant::now() < end {
        return Ok(result);
    }
    drop(result);
    long(py, limits, &work)
}

/// Does `work` in the session of this process. While that one is busy, another is made.
pub fn in_session<T>(work: impl FnOnce(&mut Session) -> T) -> T {
    static IDLE: Mutex<Option<(u32, Session)>> = Mutex::new(None);
    let swap = |new| std::mem::replace(&mut *IDLE.lock().unwrap_or_else(PoisonError::into_inner), new);
    let process = std::process::id();
    let mut session = match swap(None) {
        Some((owner, session)) if owner == process => session,
        // After a fork, the threads of the parent's session are gone, so it can be neither used nor ended.
        inherited => {
            std::mem::forget(inherited);
            Session::default()
        }
    };
    let result = work(&mut session);
    swap(Some((process, session)));
    result
}
