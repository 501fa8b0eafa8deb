//! `pqskip.Table`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use pqskip::host::find::{Options, Search};
use pqskip::host::sql::{Clause, Context, Zone};
use pqskip::host::{self, Failure, Settings, indexing, verify};
use pyo3::prelude::*;

use crate::call;
use crate::parameters;
use crate::rows::Rows;

/// An exception names this many of the things that went wrong.
const MOST_CAUSES: usize = 10;

/// Parquet files: a file, a folder, a glob or a URL, or a list of those. Each call lists them anew.
#[pyclass(frozen, module = "pqskip")]
pub(crate) struct Table {
    paths: Vec<PathBuf>,
    settings: Settings,
    time_zone: Option<Zone>,
}

#[pymethods]
impl Table {
    #[new]
    #[pyo3(signature = (path, *, index_dir = None, cache = None, ignore_tags = false, time_zone = None, storage_options = None))]
    fn new(
        path: OneOrMore<PathBuf>,
        index_dir: Option<PathBuf>,
        cache: Option<PathBuf>,
        ignore_tags: bool,
        time_zone: Option<&str>,
        storage_options: Option<BTreeMap<String, String>>,
    ) -> PyResult<Self> {
        if path.0.is_empty() {
            return Err(call::UsageError::new_err("a table needs at least one path"));
        }
        let settings = Settings {
            index_dir: index_dir.map(PathBuf::into_os_string),
            cache,
            ignore_tags,
            store_options: storage_options.into_iter().flatten().collect(),
            ..Settings::default()
        };
        let time_zone = time_zone.map(str::parse).transpose().map_err(call::exception)?;
        Ok(Self { paths: path.0, settings, time_zone })
    }

    /// Builds the index or brings it up to date, as `pqskip index` does, and says what it did.
    #[pyo3(signature = (*, bloom = None, tokens = None, substrings = None, bounds = None, drop = None, fpp = None, per_file = false))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords")]
    fn index<'py>(
        &self,
        py: Python<'py>,
        bloom: Option<OneOrMore<String>>,
        tokens: Option<OneOrMore<String>>,
        substrings: Option<OneOrMore<String>>,
        bounds: Option<OneOrMore<String>>,
        drop: Option<OneOrMore<String>>,
        fpp: Option<f64>,
        per_file: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut options = indexing::Options::default();
        [options.bloom, options.tokens, options.substrings, options.bounds, options.drop] =
            [bloom, tokens, substrings, bounds, drop].map(|names| names.map_or_else(Vec::new, |names| names.0));
        options.rate = fpp;
        options.per_file = per_file;
        self.report(py, |table| {
            let report = indexing::index(&table, &options)?;
            fail_on(&report.problems)?;
            json(&report)
        })
    }

    /// Says which rows of which files may match, as `pqskip prune --json` does.
    #[pyo3(signature = (r#where, params = None))]
    fn prune<'py>(
        &self,
        py: Python<'py>,
        r#where: &str,
        params: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let context = self.context(params)?;
        self.report(py, |table| json(&table.prune(&Clause::parse_with(r#where, &context)?)?.report(&table)))
    }

    /// The rows that match, as an Arrow stream.
    #[pyo3(signature = (r#where, params = None, *, columns = None, limit = None))]
    fn find(
        &self,
        py: Python<'_>,
        r#where: &str,
        params: Option<&Bound<'_, PyAny>>,
        columns: Option<OneOrMore<String>>,
        limit: Option<u64>,
    ) -> PyResult<Rows> {
        let (context, mut options) = (self.context(params)?, Options::default());
        options.columns = columns.map(|names| names.0);
        options.limit = limit;
        self.run(py, |table| search(table, r#where, &context, &options)).map(Rows)
    }

    /// How many rows match.
    #[pyo3(signature = (r#where, params = None))]
    fn count(&self, py: Python<'_>, r#where: &str, params: Option<&Bound<'_, PyAny>>) -> PyResult<u64> {
        let (context, mut options) = (self.context(params)?, Options::default());
        options.columns = Some(Vec::new());
        self.run(py, |table| {
            search(table, r#where, &context, &options)?.rows().map(|batch| Ok(batch?.num_rows() as u64)).sum()
        })
    }

    /// Checks statistics, filters and the index against the data, as `pqskip verify` does. A fault raises `FileError`.
    fn verify<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.report(py, |table| {
            let report = verify::verify(&table)?;
            let faults =
                report.files.iter().flat_map(|file| file.faults.iter().map(|fault| format!("{}: {fault}", file.file)));
            fail_on(report.problems.iter().map(ToString::to_string).chain(faults))?;
            json(&report)
        })
    }
}

impl Table {
    fn context(&self, params: Option<&Bound<'_, PyAny>>) -> PyResult<Context> {
        let mut context = Context { time_zone: self.time_zone.clone(), ..Context::default() };
        params.map(|params| parameters::bind(params, &mut context)).transpose()?;
        Ok(context)
    }

    fn run<T: Send>(&self, py: Python<'_>, work: impl FnOnce(host::Table) -> Result<T, Failure> + Send) -> PyResult<T> {
        call::run(py, |observer| work(host::Table::open(&self.paths, &self.settings, observer)?))
    }

    /// `work` gives JSON.
    fn report<'py>(
        &self,
        py: Python<'py>,
        work: impl FnOnce(host::Table) -> Result<String, Failure> + Send,
    ) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (self.run(py, work)?,))
    }
}

fn search(table: host::Table, sql: &str, context: &Context, options: &Options) -> Result<Search, Failure> {
    let search = Search::new(Arc::new(table), &Clause::parse_with(sql, context)?, options)?;
    fail_on(search.unreadable())?;
    Ok(search)
}

fn json(report: &impl serde::Serialize) -> Result<String, Failure> {
    serde_json::to_string(report).map_err(Failure::failed)
}

/// An error that has a line for each of the causes, if there are any.
fn fail_on(causes: impl IntoIterator<Item: ToString>) -> Result<(), Failure> {
    let mut causes = causes.into_iter();
    let mut lines: Vec<_> = causes.by_ref().take(MOST_CAUSES).map(|cause| cause.to_string()).collect();
    lines.extend(Some(causes.count()).filter(|&more| more > 0).map(|more| format!("and {more} more")));
    if lines.is_empty() { Ok(()) } else { Err(Failure::Failed(lines.join("\n"))) }
}

/// An argument that is one value or a sequence of them.
struct OneOrMore<T>(Vec<T>);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for OneOrMore<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        object.extract::<T>().map(|one| vec![one]).or_else(|_| object.extract()).map(Self)
    }
}
