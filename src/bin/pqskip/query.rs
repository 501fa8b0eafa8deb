//! The arguments that `prune` and `find` share.

use std::path::{Path, PathBuf};
use std::{fs, io};

use pqskip::host::sql::{Clause, Context, Zone};
use pqskip::host::store::Location;
use pqskip::host::{Failure, Settings, Table};

use crate::paths::Paths;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("predicate").required(true))]
pub(crate) struct Query {
    #[command(flatten)]
    paths: Paths,
    /// The predicate, such as "user_id IN (7, 42) AND ts >= '2025-01-01'"
    #[arg(long = "where", value_name = "SQL", group = "predicate", allow_hyphen_values = true)]
    sql: Option<String>,
    /// Read the predicate from FILE, or from standard input if it is -
    #[arg(long, value_name = "FILE", group = "predicate")]
    where_file: Option<PathBuf>,
    /// Read times without an offset in ZONE, such as UTC, Europe/Paris or +01:00
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    time_zone: Option<Zone>,
    /// Keep the footers in FILE, so that the next run reads only those of new and changed files
    #[arg(long, value_name = "FILE")]
    cache: Option<PathBuf>,
    /// Use an index whose files have the same size and footer but other tags, as after copying both
    #[arg(long)]
    ignore_tags: bool,
    /// Merge two reads that are at most this far apart. No verdict depends on it [default: by the store]
    #[arg(long, value_name = "BYTES")]
    request_cost: Option<u64>,
}

impl Query {
    pub(crate) fn open(&self) -> Result<(Table, Clause), Failure> {
        let clause =
            Clause::parse_with(&self.sql()?, &Context { time_zone: self.time_zone.clone(), ..Context::default() })?;
        let Self { ignore_tags, request_cost, .. } = *self;
        let table = self.paths.open(Settings {
            cache: self.cache.clone(),
            ignore_tags,
            request_cost,
            ..Settings::default()
        })?;
        Ok((table, clause))
    }

    /// Whether `location` is the file of the predicate or of the cache, which need not exist yet.
    pub(crate) fn is_input(&self, location: &Location) -> bool {
        let real = |location: &Location| {
            let absolute = location.absolute();
            let in_real_folder = |path: &Path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
            let path = absolute.as_local().and_then(|path| path.canonicalize().ok().or_else(|| in_real_folder(path)));
            path.map_or(absolute, Location::from)
        };
        let inputs = self.where_file.iter().chain(&self.cache).flat_map(Location::parse);
        inputs.map(|input| real(&input)).any(|input| input == real(location))
    }

    fn sql(&self) -> Result<String, Failure> {
        let Some(path) = &self.where_file else { return Ok(self.sql.clone().unwrap_or_default()) };
        let text = if path.as_os_str() == "-" { io::read_to_string(io::stdin()) } else { fs::read_to_string(path) };
        // It may be a URL by mistake, with a credential in it.
        let name = Location::parse(path)?;
        text.map_err(|error| Failure::usage(format_args!("cannot read the predicate from {name}: {error}")))
    }
}
