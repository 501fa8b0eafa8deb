//! Where the rows go: standard output, or a file that is replaced atomically.

use std::ffi::OsStr;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::Path;

use pqskip::dataset::Membership;
use pqskip::host::store::{Draft, Expect, Location};
use pqskip::host::{Failure, RootKind, Table};

use super::formats::Format;
use crate::query::Query;
use crate::terminal;

pub(super) enum Destination {
    /// Standard output, a pipe or a device.
    Stream(Box<dyn Write>),
    File(Location, Box<Draft>),
}

impl Destination {
    /// The file is no more readable than the table's.
    pub(super) fn open(
        file: Option<&OsStr>,
        format: Option<Format>,
        query: &Query,
        table: &Table,
    ) -> Result<Self, Failure> {
        let Some(location) = file.map(Location::parse).transpose()? else {
            return Ok(Self::Stream(Box::new(io::stdout())));
        };
        if table.holds(&location) || query.is_input(&location) {
            return Err(Failure::usage(format_args!("--output names {location}, which is an input")));
        } else if let Some(root) = table_joined_by(&location, format, table) {
            return Err(Failure::usage(format_args!(
                "--output names {location}, which would become an input: the next search of {root} would find its rows twice"
            )));
        } else if let Some(path) = location.as_local().filter(|path| cannot_be_replaced(path)) {
            let stream = OpenOptions::new().append(true).open(path).map_err(|error| cannot_write(&location, &error))?;
            return Ok(Self::Stream(Box::new(stream)));
        }
        let (store, target) = (table.store(), resolved(&location));
        let access = store.access(table.files().iter().map(|file| &file.object), &target);
        match store.create(&target, &access, Expect::Anything) {
            Ok(draft) => Ok(Self::File(location, draft.into())),
            Err(error) => Err(cannot_write(&location, &error)),
        }
    }

    /// Puts a file in its place, if it has the whole answer.
    pub(super) fn finish(self, is_whole: bool) -> Result<(), Failure> {
        match self {
            Self::Stream(_) => {}
            Self::File(location, draft) if is_whole => {
                draft.commit().map_err(|error| cannot_write(&location, &error))?
            }
            Self::File(location, _) => {
                terminal::error(format_args!("{location} is not written, since it would lack rows"))
            }
        }
        Ok(())
    }

    pub(super) fn is_stream(&self) -> bool {
        matches!(self, Self::Stream(_))
    }

    pub(super) fn failure(&self, error: &io::Error) -> Failure {
        match self {
            Self::Stream(_) => cannot_write(&"the output", error),
            Self::File(location, _) => cannot_write(location, error),
        }
    }

    fn stream(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::File(_, draft) => draft,
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream().flush()
    }
}

/// `/dev/stdout` may lead to a regular file, which is then the shell's to truncate or append to.
fn cannot_be_replaced(path: &Path) -> bool {
    let is_descriptor = path.starts_with("/dev/fd") || path.parent() == Some(Path::new("/dev"));
    path.metadata().is_ok_and(|found| is_descriptor || !found.is_file())
}

fn cannot_write(what: &dyn std::fmt::Display, error: &io::Error) -> Failure {
    Failure::failed(format_args!("cannot write {what}: {error}"))
}

/// The folder whose listing would take in a new file at `location`, if there is one.
fn table_joined_by<'a>(location: &Location, format: Option<Format>, table: &'a Table) -> Option<&'a Location> {
    let file = resolved(location);
    let folders = table.roots().iter().filter(|root| root.kind == RootKind::Folder).map(|root| &root.location);
    folders.into_iter().find(|&folder| {
        let folder = resolved(folder);
        let folder = folder.as_bytes().strip_suffix(b"/").unwrap_or(folder.as_bytes());
        match file.as_bytes().strip_prefix(folder).and_then(|rest| rest.strip_prefix(b"/")).map(Membership::of) {
            Some(Membership::Data) => true,
            Some(Membership::DataIfParquet) => format == Some(Format::Parquet),
            _ => false,
        }
    })
}

/// Without links, as far as it exists.
fn resolved(location: &Location) -> Location {
    let absolute = location.absolute();
    let without_links = absolute.as_local().and_then(|path| {
        path.ancestors().find_map(|known| {
            let mut resolved = known.canonicalize().ok()?;
            resolved.extend(path.strip_prefix(known).ok()?);
            Some(resolved)
        })
    });
    without_links.map_or(absolute, Location::from)
}
