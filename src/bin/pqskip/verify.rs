//! `pqskip verify`: reads the data, and checks it against the statistics, the filters and the indexes.

use pqskip::host::verify::{self, FileReport};
use pqskip::host::{Failure, Settings};

use crate::exit::Outcome;
use crate::paths::Paths;
use crate::terminal::{self, Output, count};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,
    /// Check an index whose files have the same size and footer but other tags, as after copying both
    #[arg(long)]
    ignore_tags: bool,
}

pub(crate) fn run(args: &Args) -> Result<Outcome, Failure> {
    let table = args.paths.open(Settings { ignore_tags: args.ignore_tags, ..Settings::default() })?;
    let (report, mut output) = (verify::verify(&table)?, Output::new());
    report.problems.iter().for_each(terminal::error);
    for file in &report.files {
        file.faults.iter().for_each(|fault| terminal::error(format_args!("{}: {fault}", file.file)));
        output.line_now(format_args!("{}: {}", file.file, describe(file)));
    }
    output.finish().map(|()| Outcome::failed_if(!report.is_sound()))
}

fn describe(file: &FileReport) -> String {
    if !file.faults.is_empty() {
        return format!("failed ({})", count(file.faults.len(), "fault"));
    }
    let checked = match (file.with_index, file.with_sidecar) {
        (true, true) => "with the table's index and its sidecar",
        (true, false) => "with the table's index",
        (false, true) => "with its sidecar",
        (false, false) => "no index",
    };
    format!("ok ({}, {checked})", count(file.rows, "row"))
}
