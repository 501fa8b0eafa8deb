//! `pqskip find`: the rows that match a predicate.

mod aligned;
mod destination;
mod formats;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;
use std::{env, mem};

use pqskip::host::find::{Found, Options, Search};
use pqskip::host::{Failure, Table};

use self::destination::Destination;
use self::formats::{Encoder, Format, Screen};
use crate::exit::Outcome;
use crate::query::Query;
use crate::terminal;

/// How long rows may wait for others before they are shown.
const PATIENCE: Duration = Duration::from_millis(250);
/// An index skips runs of thousands of rows, so it helps little where matches lie closer together than this.
const SPARSE_ROWS: u64 = 1000;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    query: Query,
    /// Print only these columns, in this order
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Option<Vec<String>>,
    /// Stop after the first N rows
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Print only the number of rows
    #[arg(long)]
    count: bool,
    /// [default: by the name of --output; else table on a terminal, and csv elsewhere]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to FILE, which is replaced only by a whole answer
    #[arg(long, value_name = "FILE")]
    output: Option<OsString>,
}

/// How much was found.
#[derive(Default)]
struct Tally {
    rows: u64,
    unreadable: u64,
}

/// Why the rows were not all written.
enum Halt {
    Search(Failure),
    Output(io::Error),
}

pub(crate) fn run(args: &Args) -> Result<Outcome, Failure> {
    let is_terminal = args.output.is_none() && io::stdout().is_terminal();
    let format = args.format.or_else(|| Format::of_file(args.output.as_ref()?));
    let format = (!args.count).then_some(format.unwrap_or(if is_terminal { Format::Table } else { Format::Csv }));
    if format == Some(Format::Parquet) && is_terminal {
        return Err(Failure::usage("Parquet is not written to a terminal: give --output FILE"));
    }
    let (table, clause) = args.query.open()?;
    let mut destination = Destination::open(args.output.as_deref(), format, &args.query, &table)?;
    let columns = if args.count { Some(Vec::new()) } else { args.columns.clone() };
    let search = Search::new(Arc::new(table), &clause, &Options { columns, limit: args.limit })?;

    let has_styles = is_terminal && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let screen = Screen { is_terminal, highlighting: has_styles.then(|| search.filter()) };
    let mut tally = Tally::default();
    match write(&search, format, &screen, &mut destination, &mut tally) {
        Ok(()) => destination.finish(tally.unreadable == 0)?,
        // A reader that has gone, as `head` does, is no failure.
        Err(Halt::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe && destination.is_stream() => {
            return Ok(Outcome::failed_if(tally.unreadable > 0));
        }
        Err(Halt::Output(error)) => return Err(destination.failure(&error)),
        Err(Halt::Search(failure)) => return Err(failure),
    }
    terminal::note(summary(&search, &tally, args.limit));
    // The process ends here, and freeing a large table piece by piece is slow.
    mem::forget(search);
    Ok(Outcome::failed_if(tally.unreadable > 0))
}

/// With no `format`, it writes only their number.
fn write(
    search: &Search,
    format: Option<Format>,
    screen: &Screen<'_>,
    out: &mut dyn Write,
    tally: &mut Tally,
) -> Result<(), Halt> {
    let unfit = |error| Halt::Search(Failure::failed(format_args!("cannot write the rows in this format: {error}")));
    let format_with_columns = format.filter(|_| !search.schema().fields().is_empty());
    let mut encoder =
        format_with_columns.map(|format| Encoder::new(format, search.schema(), screen)).transpose().map_err(unfit)?;
    let mut rows = search.rows();
    loop {
        match rows.poll(PATIENCE).map_err(Halt::Search)? {
            Poll::Ready(Some(Found::Rows(batch))) => {
                tally.rows += batch.num_rows() as u64;
                encoder.iter_mut().try_for_each(|encoder| encoder.write(&batch)).map_err(unfit)?;
            }
            Poll::Ready(Some(Found::Unreadable(file))) => {
                tally.unreadable += 1;
                terminal::error(file);
            }
            Poll::Ready(None) => break,
            Poll::Pending => encoder.iter_mut().for_each(Encoder::pause),
        }
        encoder.iter_mut().try_for_each(|encoder| encoder.drain(out)).map_err(Halt::Output)?;
    }
    if let Some(mut encoder) = encoder {
        encoder.finish().map_err(unfit)?;
        encoder.drain(out).map_err(Halt::Output)?;
    } else if format.is_none() {
        writeln!(out, "{}", tally.rows).map_err(Halt::Output)?;
    }
    out.flush().map_err(Halt::Output)
}

/// What was read, of how much, and which index would have helped.
fn summary(search: &Search, tally: &Tally, limit: Option<u64>) -> String {
    let (table, reads) = (search.table(), search.table().store().reads());
    let size = table.files().iter().fold(0u64, |sum, file| sum.saturating_add(file.object.size));
    let mut line = format!(
        "Found {}. Read {} in {}, of {} in {}.",
        terminal::count(tally.rows, "row"),
        terminal::size(reads.bytes),
        terminal::count(reads.reads, "read"),
        terminal::size(size),
        terminal::count(table.files().len(), "file"),
    );
    if tally.unreadable > 0 {
        line += &format!(" The answer is not whole: {} could not be read.", terminal::count(tally.unreadable, "file"));
    }
    let is_a_needle = tally.rows < search.rows_to_test() / SPARSE_ROWS && limit != Some(tally.rows);
    let helpful = if is_a_needle { search.helpful_indexes() } else { Vec::new() };
    if !helpful.is_empty() {
        let flags: Vec<_> = helpful.iter().map(|(kind, column)| format!("--{kind} {}", for_a_shell(column))).collect();
        line += &format!(" An index would help: pqskip index {} {}", path_to_index(table), flags.join(" "));
    }
    line
}

/// The path as it was given, unless there were several.
fn path_to_index(table: &Table) -> String {
    match table.roots() {
        [root] => for_a_shell(&root.location.to_string()),
        _ => "PATH...".into(),
    }
}

/// A column's name may come from anyone, and the advice is meant to be pasted.
fn for_a_shell(name: &str) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || "_./:=".contains(c)) {
        name.into()
    } else {
        format!("'{}'", name.replace('\'', r"'\''"))
    }
}
