//! A prune as data: what `prune --json` prints, and Python returns.

use serde::{Serialize, Serializer};

use super::Table;
use super::file::Unlisted;
use super::pruned::Pruned;
use crate::dataset::FileAnswer;
use crate::host::store::{Location, Reads};
use crate::prune::Reason;

#[derive(Serialize)]
struct Report<'a> {
    files: Files<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hidden: Vec<String>,
    io: Reads,
}

/// Each is made as it is written, since all at once may not fit in memory.
struct Files<'a>(&'a Table, &'a Pruned);

#[derive(Default, Serialize)]
struct File<'a> {
    path: String,
    row_groups: Option<usize>,
    keep: Option<Vec<usize>>,
    rows: Option<Vec<[u64; 2]>>,
    verdicts: Option<Vec<Verdict<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    warnings: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Clone, Serialize)]
struct Verdict<'a> {
    keep: bool,
    reason: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
}

impl Pruned {
    /// The answers in the form that `docs/command.md` describes. `table` is the one that was pruned.
    pub fn report<'a>(&'a self, table: &'a Table) -> impl Serialize + 'a {
        let hidden = table.hidden().iter().map(Location::to_string).collect();
        Report { files: Files(table, self), hidden, io: table.store().reads() }
    }
}

impl Serialize for Files<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.entries().map(|entry| entry.map_or_else(File::unlisted, |file| self.file(file))))
    }
}

impl Files<'_> {
    fn file(&self, place: usize) -> File<'_> {
        let Self(table, pruned) = self;
        let file = File {
            path: table.files()[place].to_string(),
            reason: pruned.ruled_out(place).map(Reason::name),
            warnings: pruned.warnings(place),
            ..File::default()
        };
        match &pruned.verdicts[place].answer {
            FileAnswer::Verdicts(verdicts) => File {
                row_groups: Some(verdicts.row_groups().len()),
                keep: Some(verdicts.kept().collect()),
                rows: Some(verdicts.rows().ranges().iter().map(|rows| [rows.start, rows.end]).collect()),
                verdicts: Some(
                    verdicts.row_groups().iter().map(|group| Verdict::new(group.reason(), group.detail())).collect(),
                ),
                ..file
            },
            &FileAnswer::RuledOut(reason) => {
                let row_groups = pruned.row_counts(place).map(|counts| counts.len());
                let verdicts = Some(vec![Verdict::new(reason, None); row_groups.unwrap_or(0)]);
                File { row_groups, keep: Some(Vec::new()), rows: Some(Vec::new()), verdicts, ..file }
            }
            FileAnswer::Unreadable(error) => File { error: Some(error.to_string()), ..file },
            FileAnswer::Unexamined => file,
        }
    }
}

impl File<'_> {
    fn unlisted(unlisted: &Unlisted) -> Self {
        Self { path: unlisted.location.to_string(), error: Some(unlisted.reason.clone()), ..Self::default() }
    }
}

impl<'a> Verdict<'a> {
    fn new(reason: Reason, detail: Option<&'a str>) -> Self {
        Self { keep: reason.keeps(), reason: reason.name(), detail }
    }
}
