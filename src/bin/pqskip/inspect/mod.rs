//! `pqskip inspect`: what the files hold, and what they offer to prune by.

mod bound;
mod coverage;
mod json;
mod sidecar;
mod text;

use pqskip::dataset::{DriftGroup, Note};
use pqskip::footer::{FilterStatus, RowGroup};

use self::coverage::Coverage;
use self::sidecar::Sidecar;
use crate::exit::Outcome;
use crate::open::{self, Opened};
use crate::terminal::Output;
use pqskip::host::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    open: open::Args,
    /// List each column chunk, with its statistics and its filter. The JSON always does
    #[arg(long)]
    chunks: bool,
}

/// All that there is to report.
struct Survey {
    opened: Opened,
    /// One for each file of the dataset.
    sidecars: Vec<Option<Sidecar>>,
    indexes: Vec<Coverage>,
}

pub(crate) fn run(args: &Args) -> Result<Outcome, Failure> {
    let opened = Opened::new(args.open.open()?)?;
    let sidecars = sidecar::read_all(&opened, args.open.ignore_tags);
    let indexes = coverage::of_all(&opened.table);
    let (survey, mut output) = (Survey { opened, sidecars, indexes }, Output::new());
    if args.open.json {
        json::print(&survey, &mut output);
    } else {
        text::print(&survey, args.chunks, &mut output);
    }
    output.finish()?;
    Ok(survey.opened.outcome())
}

impl Survey {
    /// A note's message, with its file named as the user named it.
    fn message(&self, note: &Note) -> String {
        let file = &self.opened.table.files()[note.first_file()];
        note.message().replace(&*String::from_utf8_lossy(file.absolute.as_bytes()), &file.to_string())
    }
}

/// For each leaf of a group's files, its place in the union schema.
fn columns_of(group: &DriftGroup) -> Vec<usize> {
    group.schema().leaves().flat_map(|leaf| group.column_of(leaf.index())).collect()
}

/// The status of a chunk's filter, if it has one, and why it is not used if it is not.
fn filter_status(group: RowGroup<'_>, leaf: usize) -> Option<(&'static str, Option<String>)> {
    Some(match group.filter_status(leaf).ok()? {
        FilterStatus::Usable => ("usable", None),
        FilterStatus::Ignored(why) => ("ignored", Some(why.into())),
        FilterStatus::Distrusted(why) => ("distrusted", Some(why.into())),
        FilterStatus::Damaged(error) => ("damaged", Some(error.to_string())),
        _ => return None,
    })
}
