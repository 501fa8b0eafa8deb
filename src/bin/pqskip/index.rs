//! `pqskip index`: builds or refreshes the index of each table, and the sidecar of each named file.

use pqskip::host::indexing::{self, IndexReport, Options};
use pqskip::host::{Failure, Settings};

use crate::exit::Outcome;
use crate::paths::Paths;
use crate::terminal::{self, Output, count, size};

#[derive(clap::Args)]
#[command(after_help = "An index remembers its columns. With none named, only new and changed files are read.")]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,
    /// Index COL's values, for =, IN, list_contains and a map's entries
    #[arg(long, value_name = "COL")]
    bloom: Vec<String>,
    /// Index COL's words, for has_token and patterns such as '% word %'
    #[arg(long, value_name = "COL")]
    tokens: Vec<String>,
    /// Index any text in COL, for patterns such as '%needle%' and for regular expressions
    #[arg(long, value_name = "COL")]
    substrings: Vec<String>,
    /// Record COL's least and greatest values and its nulls page by page, for ranges and IS NULL
    #[arg(long, value_name = "COL")]
    bounds: Vec<String>,
    /// Remove COL from the index
    #[arg(long, value_name = "COL")]
    drop: Vec<String>,
    /// The false-positive rate of the named columns, or of all if none is named
    /// [default: as before; else 1e-6 for values, 1e-4 for tokens and 0.01 for substrings]
    #[arg(long, value_name = "P", value_parser = parse_rate)]
    fpp: Option<f64>,
    /// Give each file of a folder a sidecar of its own, inside the folder
    #[arg(long)]
    per_file: bool,
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&rate| rate > 0.0 && rate < 1.0).ok_or("a rate is a number between 0 and 1")
}

pub(crate) fn run(args: &Args) -> Result<Outcome, Failure> {
    let mut options = Options::default();
    options.bloom.clone_from(&args.bloom);
    options.tokens.clone_from(&args.tokens);
    options.substrings.clone_from(&args.substrings);
    options.bounds.clone_from(&args.bounds);
    options.drop.clone_from(&args.drop);
    (options.rate, options.per_file) = (args.fpp, args.per_file);
    let report = indexing::index(&args.paths.open(Settings::default())?, &options)?;
    report.problems.iter().for_each(terminal::error);
    let mut output = Output::new();
    for index in &report.indexes {
        output.line(format_args!("{}: {}", index.subject, describe(index)));
    }
    output.finish().map(|()| Outcome::failed_if(!report.problems.is_empty()))
}

fn describe(index: &IndexReport) -> String {
    match (index.columns.is_empty(), index.is_changed) {
        (true, false) => return "nothing to index".into(),
        (true, true) => return "no column is left in the index".into(),
        (false, false) => return "the index is current".into(),
        (false, true) => {}
    }
    let indexed = format!("indexed {} in {}", index.columns.join(", "), size(index.bytes));
    if index.is_sidecar {
        return if index.files_bound_again > 0 { format!("{indexed}, bound again without decoding") } else { indexed };
    }
    let mut files = format!("{}: {} read", count(index.files, "file"), index.files_read);
    for (number, what) in [(index.files_bound_again, "bound again"), (index.files_forgotten, "forgotten")] {
        if number > 0 {
            files += &format!(", {number} {what}");
        }
    }
    format!("{indexed} at {} ({files})", index.location)
}
