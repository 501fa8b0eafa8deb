//! The native part of the Python package: arguments and results for `pqskip::host`, with no logic of its own.

mod arrow;
mod call;
/// The command's own source, so that the package has the very same command.
#[path = "../../../src/bin/pqskip/main.rs"]
#[allow(dead_code, reason = "Python is the `main` here")]
mod command;
mod parameters;
mod rows;
mod table_class;

// The command's modules look for each other at the crate's root.
use command::*;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{rows::Rows, table_class::Table};

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `pqskip` command, and gives its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| crate::command::run(arguments))
    }
}
