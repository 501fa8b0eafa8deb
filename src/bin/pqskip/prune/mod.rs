//! `pqskip prune`: which row groups have to be read for a predicate, and why.

mod json;
mod text;

use std::collections::HashMap;
use std::path::PathBuf;
use std::{fs, io, mem};

use pqskip::dataset::SidecarCheck;
use pqskip::footer::Footer;
use pqskip::predicate::{Column, Predicate};
use pqskip::prune::Verdicts;
use pqskip::push::ReadOptions;

use crate::exit::Outcome;
use crate::open::{self, Entry, Opened};
use crate::terminal::{self, Output};
use pqskip::host::Failure;
use pqskip::host::listing as files;
use pqskip::host::sql::Clause;
use pqskip::host::sql::Names;

/// Past this many, warnings are only counted. The JSON has them all.
const MAX_WARNINGS: usize = 20;
/// Measured. It is below the library's default, since a new process also pays to fault in a large buffer's pages.
const REQUEST_COST: u64 = 2 << 10;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("predicate").required(true))]
pub(crate) struct Args {
    /// The predicate, such as "user_id IN (7, 42) AND ts >= '2025-01-01'"
    #[arg(long = "where", value_name = "SQL", group = "predicate", allow_hyphen_values = true)]
    sql: Option<String>,
    /// Read the predicate from FILE, or from standard input if it is -
    #[arg(long, value_name = "FILE", group = "predicate")]
    where_file: Option<PathBuf>,
    #[command(flatten)]
    open: open::Args,
    /// Merge two reads that are at most this far apart. No verdict depends on it
    #[arg(long, value_name = "BYTES", default_value_t = REQUEST_COST)]
    request_cost: u64,
}

/// What is to be said of one file.
struct Report<'a> {
    path: String,
    answer: Result<(&'a Footer, &'a Verdicts), String>,
}

pub(crate) fn run(args: &Args) -> Result<Outcome, Failure> {
    let clause = Clause::parse(&sql(args)?)?;
    let mut options = ReadOptions::default();
    options.request_cost = args.request_cost;
    let mut opened = Opened::new(&args.open, &options)?;

    let check = if args.open.ignore_tags { SidecarCheck::IgnoringTags } else { SidecarCheck::WithTags };
    let decoder = opened.dataset.prune_decoder(&predicate(&clause, &opened)?, check, &options);
    let answers = opened.run(decoder, "pruning")?;
    let report = |Entry { path, file }| {
        let answer =
            |file: usize| Ok((opened.dataset.files()[file].footer()?, answers[file].as_ref().map_err(Clone::clone)?));
        Report { path, answer: file.and_then(|file| answer(file).map_err(|error: pqskip::Error| error.to_string())) }
    };
    let reports: Vec<_> = opened.entries().map(report).collect();

    warn(&reports);
    let mut output = Output::new();
    if args.open.json {
        json::print(&reports, opened.reads, &mut output);
    } else {
        text::print(&reports, opened.reads, &mut output);
    }
    output.finish()?;
    let outcome = opened.outcome();
    // The process ends here, and freeing a large table piece by piece is slow.
    mem::forget(reports);
    mem::forget((answers, opened));
    Ok(outcome)
}

fn sql(args: &Args) -> Result<String, Failure> {
    let Some(path) = &args.where_file else { return Ok(args.sql.clone().unwrap_or_default()) };
    let text = if path.as_os_str() == "-" { io::read_to_string(io::stdin()) } else { fs::read_to_string(path) };
    text.map_err(|error| Failure::usage(format_args!("cannot read the predicate from {}: {error}", files::shown(path))))
}

fn predicate(clause: &Clause, opened: &Opened) -> Result<Predicate, Failure> {
    let schemas = || opened.dataset.files().iter().flat_map(|file| file.footer()).map(Footer::schema);
    let names = Names::of(schemas());
    let has_seen_all = opened.unreadable_count() == 0;
    clause.lower(
        &|parts| match names.resolve(parts) {
            // An unreadable file may have it. The others lack it, and so are kept.
            Err(Failure::Usage(message)) if !has_seen_all => {
                if schemas().next().is_some() {
                    terminal::warning(message);
                }
                Column::new(parts.iter().map(|part| &part.value)).map_err(Failure::usage)
            }
            found => found,
        },
        &terminal::Terminal,
    )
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
