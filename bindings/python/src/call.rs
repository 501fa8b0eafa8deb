//! Runs the library's work without the GIL, and gives its failures and warnings to Python.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{mem, panic, thread};

use pqskip::host::{Failure, Observer};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

pyo3::import_exception!(pqskip._errors, FileError);
pyo3::import_exception!(pqskip._errors, TableWarning);
pyo3::import_exception!(pqskip._errors, UsageError);

/// How long Ctrl-C may go unseen.
pub(crate) const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// The library's threads tell this, and never touch Python.
#[derive(Default)]
struct Listener {
    warnings: Mutex<Vec<String>>,
    is_interrupted: AtomicBool,
}

impl Observer for Listener {
    fn warning(&self, message: &str) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(message.to_owned());
    }

    fn check_cancelled(&self) -> Result<(), Failure> {
        if self.is_interrupted.load(Ordering::Relaxed) { Err(Failure::Cancelled) } else { Ok(()) }
    }
}

/// Does `work` on a thread of its own, while this one runs Python's signal handlers. If one raises, `work` is stopped.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(Arc<dyn Observer>) -> Result<T, Failure> + Send,
) -> PyResult<T> {
    let listener = Arc::new(Listener::default());
    let outcome = py.detach(|| {
        thread::scope(|scope| {
            let (at_work, done) = mpsc::channel::<()>();
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                let _until_it_ends = at_work;
                work(listener.clone())
            })?;
            while done.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| listener.is_interrupted.store(true, Ordering::Relaxed))?;
            }
            PyResult::Ok(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
        })
    })?;
    let warnings = mem::take(&mut *listener.warnings.lock().unwrap_or_else(PoisonError::into_inner));
    for message in warnings {
        py.import("warnings")?.call_method1("warn", (message, py.get_type::<TableWarning>()))?;
    }
    outcome.map_err(exception)
}

pub(crate) fn exception(failure: Failure) -> PyErr {
    match failure {
        Failure::Usage(message) => UsageError::new_err(message),
        Failure::Cancelled => PyKeyboardInterrupt::new_err(()),
        other => FileError::new_err(other.to_string()),
    }
}
