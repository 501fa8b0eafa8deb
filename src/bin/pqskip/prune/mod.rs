//! `pqskip prune`: which row groups have to be read for a predicate, and why.

mod json;
mod text;

use std::collections::HashMap;
use std::mem;

use pqskip::dataset::SidecarCheck;
use pqskip::footer::Footer;
use pqskip::predicate::Predicate;
use pqskip::prune::Verdicts;

use crate::exit::Outcome;
use crate::open::{Entry, Opened};
use crate::query::Query;
use crate::terminal::{self, Output};
use pqskip::host::Failure;
use pqskip::host::sql::Clause;
use pqskip::host::sql::Names;

/// Past this many, warnings are only counted. The JSON has them all.
const MAX_WARNINGS: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    query: Query,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// What is to be said of one file.
struct Report<'a> {
    path: String,
    answer: Result<(&'a Footer, &'a Verdicts), String>,
}

pub(crate) fn run(args: &Args) -> Result<Outcome, Failure> {
    let (table, clause) = args.query.open()?;
    let opened = Opened::new(table)?;

    let check = if opened.table.settings().ignore_tags { SidecarCheck::IgnoringTags } else { SidecarCheck::WithTags };
    let decoder = opened.dataset.prune_decoder(&predicate(&clause, &opened)?, check, &opened.table.read_options());
    let answers = opened.table.run(decoder, "pruning")?;
    let report = |Entry { path, file }| {
        let answer =
            |file: usize| Ok((opened.dataset.files()[file].footer()?, answers[file].as_ref().map_err(Clone::clone)?));
        Report { path, answer: file.and_then(|file| answer(file).map_err(|error: pqskip::Error| error.to_string())) }
    };
    let reports: Vec<_> = opened.entries().map(report).collect();

    warn(&reports);
    let mut output = Output::new();
    if args.json {
        json::print(&reports, &opened.table, &mut output);
    } else {
        text::print(&reports, opened.table.store().reads(), &mut output);
    }
    output.finish()?;
    let outcome = opened.outcome();
    // The process ends here, and freeing a large table piece by piece is slow.
    mem::forget(reports);
    mem::forget((answers, opened));
    Ok(outcome)
}

fn predicate(clause: &Clause, opened: &Opened) -> Result<Predicate, Failure> {
    let schemas = || opened.dataset.files().iter().flat_map(|file| file.footer()).map(Footer::schema);
    let names = Names::of(schemas());
    match clause.predicate(&names, &terminal::Terminal) {
        // An unreadable file may have it. The others lack it, and so are kept.
        Err(Failure::Usage(message)) if opened.unreadable_count() > 0 => {
            if schemas().next().is_some() {
                terminal::warning(message);
            }
            clause.partition_predicate(&names)
        }
        lowered => lowered,
    }
}

/// Prints each distinct warning once, however many files it is about.
fn warn(reports: &[Report<'_>]) {
    let (mut firsts, mut others) = (Vec::new(), HashMap::new());
    for Report { path, answer } in reports {
        for warning in answer.iter().flat_map(|(_, verdicts)| verdicts.warnings()) {
            others.entry(warning).and_modify(|others| *others += 1).or_insert_with(|| {
                firsts.push((path, warning));
                0usize
            });
        }
    }
    for &(path, warning) in firsts.iter().take(MAX_WARNINGS) {
        match others[warning] {
            0 => terminal::warning(format_args!("{path}: {warning}")),
            more => terminal::warning(format_args!("{path} and {}: {warning}", terminal::count(more, "other file"))),
        }
    }
    if firsts.len() > MAX_WARNINGS {
        let more = terminal::count(firsts.len() - MAX_WARNINGS, "more warning");
        terminal::warning(format_args!("{more}; --json lists them all"));
    }
}
