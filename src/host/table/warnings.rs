//! Tells of a prune's warnings: each distinct one once, however many files it is about.

use std::collections::HashMap;

use super::Table;
use super::pruned::Pruned;

/// Past this many, warnings are only counted. The report has them all.
const MAX_WARNINGS: usize = 20;

impl Table {
    pub(super) fn warn_of(&self, pruned: &Pruned) {
        let (mut firsts, mut others) = (Vec::new(), HashMap::new());
        for file in 0..self.files().len() {
            for warning in pruned.warnings(file) {
                others.entry(warning).and_modify(|others| *others += 1).or_insert_with(|| {
                    firsts.push((file, warning));
                    0
                });
            }
        }
        let observer = self.store().observer();
        for &(file, warning) in firsts.iter().take(MAX_WARNINGS) {
            observer.warning(&format!("{}: {warning}", self.file_and_others(file, others[warning])));
        }
        if let more @ 1.. = firsts.len().saturating_sub(MAX_WARNINGS) {
            observer.warning(&format!("{more} more warnings; the JSON of `prune` lists them all"));
        }
    }

    fn file_and_others(&self, file: usize, others: usize) -> String {
        match (&self.files()[file], others) {
            (file, 0) => file.to_string(),
            (file, 1) => format!("{file} and 1 other file"),
            (file, _) => format!("{file} and {others} other files"),
        }
    }
}
