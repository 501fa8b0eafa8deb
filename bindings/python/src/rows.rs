//! The result of `Table.find`, which Arrow's consumers read through the PyCapsule interface.

use std::io;
use std::task::Poll;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use arrow_array::ffi::FFI_ArrowSchema;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::{ArrowError, SchemaRef};
use pqskip::host::Failure;
use pqskip::host::find::{self, Found, Search};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::call::{self, SIGNAL_INTERVAL};

/// The matching rows, in the table's order. Pass it to pyarrow, Polars or DuckDB. Each use reads them anew.
#[pyclass(frozen, module = "pqskip")]
pub(crate) struct Rows(pub(crate) Search);

#[pymethods]
impl Rows {
    /// The names of the columns.
    #[getter]
    fn columns(&self) -> Vec<String> {
        self.0.schema().fields().iter().map(|field| field.name().clone()).collect()
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let schema = FFI_ArrowSchema::try_from(&**self.0.schema()).map_err(Failure::failed).map_err(call::exception)?;
        PyCapsule::new_with_value(py, schema, c"arrow_schema")
    }

    /// The interface lets a producer ignore `requested_schema`, and then the consumer casts.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        _ = requested_schema;
        let stream = Stream {
            schema: self.0.schema().clone(),
            rows: Ok(self.0.rows()),
            python_thread: thread::current().id(),
            signals_checked: Instant::now(),
        };
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(stream)), c"arrow_array_stream")
    }

    fn __repr__(&self) -> String {
        format!("<pqskip.Rows of {}>", self.columns().join(", "))
    }
}

struct Stream {
    schema: SchemaRef,
    /// After a failure, every call gives it again, so that the stream never seems to have ended well.
    rows: Result<find::Rows, Failure>,
    /// The thread that asked for the stream. A consumer's own threads are kept away from the GIL, since that one
    /// may hold it while it waits for them.
    python_thread: ThreadId,
    signals_checked: Instant,
}

impl Stream {
    fn next_batch(&mut self) -> Result<Option<RecordBatch>, Failure> {
        let rows = self.rows.as_mut().map_err(|failure| failure.clone())?;
        let is_python_thread = thread::current().id() == self.python_thread;
        loop {
            if is_python_thread && self.signals_checked.elapsed() >= SIGNAL_INTERVAL {
                Python::try_attach(check_signals).transpose()?;
                self.signals_checked = Instant::now();
            }
            let mut found = rows.poll(Duration::ZERO)?;
            if found.is_pending() {
                // Some consumers call with the GIL held.
                let without_gil =
                    is_python_thread.then(|| Python::try_attach(|py| py.detach(|| rows.poll(SIGNAL_INTERVAL))));
                found = without_gil.flatten().unwrap_or_else(|| rows.poll(SIGNAL_INTERVAL))?;
            }
            match found {
                Poll::Ready(Some(Found::Rows(batch))) => return Ok(Some(batch)),
                Poll::Ready(Some(Found::Unreadable(file))) => return Err(Failure::failed(file)),
                Poll::Ready(None) => return Ok(None),
                Poll::Pending => {}
            }
        }
    }
}

/// A stream can carry only a message, so a KeyboardInterrupt is also left for Python to raise once it runs again.
fn check_signals(py: Python<'_>) -> Result<(), Failure> {
    py.check_signals().map_err(|raised| {
        if !raised.is_instance_of::<PyKeyboardInterrupt>(py) {
            return Failure::failed(raised);
        }
        // SAFETY: it has no precondition, and may be called on any thread.
        #[allow(unsafe_code)]
        unsafe {
            pyo3::ffi::PyErr_SetInterrupt()
        };
        Failure::Cancelled
    })
}

impl Iterator for Stream {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.next_batch().inspect_err(|failure| self.rows = Err(failure.clone()));
        // The message becomes a C string.
        let message = |failure: &Failure| failure.to_string().replace('\0', "\\0");
        next.map_err(|failure| match failure {
            Failure::Usage(_) => ArrowError::InvalidArgumentError(message(&failure)),
            _ => ArrowError::IoError(message(&failure), io::ErrorKind::Other.into()),
        })
        .transpose()
    }
}

impl RecordBatchReader for Stream {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }
}
