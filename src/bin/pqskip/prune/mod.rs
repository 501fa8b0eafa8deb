//! `pqskip prune`: which row groups and rows have to be read for a predicate, and why.

mod reasons;
mod text;
mod totals;

use std::mem;

use pqskip::dataset::FileAnswer;
use pqskip::host::Failure;

use crate::exit::Outcome;
use crate::query::Query;
use crate::terminal::{self, Output};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    query: Query,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<Outcome, Failure> {
    let (table, clause) = args.query.open()?;
    let pruned = table.prune(&clause)?;
    let mut outcome = Outcome::Done;
    for entry in table.entries() {
        match entry.map(|file| (&table.files()[file], &pruned.verdicts[file].answer)) {
            Ok((file, FileAnswer::Unreadable(error))) => terminal::error(format_args!("{file}: {error}")),
            Ok(_) => continue,
            Err(unlisted) => terminal::error(unlisted),
        }
        outcome = Outcome::SomeFilesFailed;
    }

    let mut output = Output::new();
    if args.json {
        output.json(&pruned.report(&table));
    } else {
        text::print(&table, &pruned, &mut output);
    }
    // The process ends here, and freeing a large table piece by piece is slow.
    mem::forget((table, clause, pruned));
    output.finish().map(|()| outcome)
}
