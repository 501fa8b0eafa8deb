//! Tells of a prune's warnings: each distinct one once, however many files it is about.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;

use super::Table;
use super::pruned::Pruned;
use super::search::RootKind;
use crate::ErrorKind;

/// Past this many, warnings are only counted. The report has them all.
const MAX_WARNINGS: usize = 20;
/// How the library says so, whatever has changed.
const STALE: &str = "the index is stale";
/// A longer command is not spelled out.
const MAX_PATHS_NAMED: usize = 4;

impl Table {
    pub(super) fn warn_of(&self, pruned: &Pruned) {
        let observer = self.store().observer();
        for site in self.index_sites() {
            if let Some((_, Err(error))) = &site.manifest {
                observer.warning(&format!("{}: the index is ignored: {error}", site.folder));
            }
        }

        let (mut stale, mut firsts, mut others) = (Vec::new(), Vec::new(), HashMap::new());
        for file in 0..self.files().len() {
            for warning in pruned.warnings(file) {
                if warning.contains(STALE) {
                    stale.push(file);
                } else {
                    others.entry(warning).and_modify(|others| *others += 1).or_insert_with(|| {
                        firsts.push((file, warning));
                        0
                    });
                }
            }
        }
        stale.dedup();
        self.warn_of_stale(pruned, stale);
        for &(file, warning) in firsts.iter().take(MAX_WARNINGS) {
            observer.warning(&format!("{}: {warning}", self.file_and_others(file, others[warning])));
        }
        if let more @ 1.. = firsts.len().saturating_sub(MAX_WARNINGS) {
            observer.warning(&format!("{more} more warnings; the JSON of `prune` lists them all"));
        }
    }

    /// One warning for them all, with the command that mends them.
    fn warn_of_stale(&self, pruned: &Pruned, mut files: Vec<usize>) {
        let indexed = |file: usize| pruned.files.entries()[file].indexed.as_ref();
        // An old sidecar is no loss where the table's index has taken over.
        files.retain(|&file| self.files()[file].sidecar.is_none() || !matches!(indexed(file), Some(Ok(_))));
        let Some(&first) = files.first() else { return };

        let (mut paths, mut per_file) = (BTreeSet::new(), false);
        for &file in &files {
            let root = &self.roots()[self.files()[file].root];
            let is_in_table = indexed(file)
                .is_some_and(|found| !found.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfRange));
            per_file |= !is_in_table && root.kind != RootKind::File;
            let table = root.index.as_ref().filter(|_| is_in_table && root.kind != RootKind::Folder);
            paths.insert(table.map_or(&root.location, |site| &site.table).as_bytes());
        }
        let mut words: Vec<_> = paths.iter().map(|path| quoted(String::from_utf8_lossy(path))).collect();
        if words.len() > MAX_PATHS_NAMED {
            words = vec!["PATH...".into()];
        }
        words.extend(self.index_dir.iter().map(|folder| format!("--index-dir {}", quoted(folder))));
        words.extend(per_file.then(|| "--per-file".into()));
        self.store().observer().warning(&format!(
            "{}: the index is stale and is ignored, after a change or a copy. Run `pqskip index {}`",
            self.file_and_others(first, files.len() - 1),
            words.join(" ")
        ));
    }

    fn file_and_others(&self, file: usize, others: usize) -> String {
        match (&self.files()[file], others) {
            (file, 0) => file.to_string(),
            (file, 1) => format!("{file} and 1 other file"),
            (file, _) => format!("{file} and {others} other files"),
        }
    }
}

/// One word for a shell.
fn quoted(word: impl Display) -> String {
    let word = word.to_string();
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "/._-=:+,@%".contains(c));
    if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
