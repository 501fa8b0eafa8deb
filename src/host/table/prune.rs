//! From a WHERE clause to what has to be read of each file.

use std::collections::BTreeSet;

use super::Table;
use super::file::DataFile;
use super::pruned::Pruned;
use crate::dataset::FileSet;
use crate::host::Failure;
use crate::host::sql::{Clause, Names};
use crate::predicate::Predicate;
use crate::prune::Request;

impl Table {
    /// Tells which rows of each file may match. The observer hears each distinct warning once.
    ///
    /// No footer is read of a file that its partition folders or the index rule out.
    pub fn prune(&self, clause: &Clause) -> Result<Pruned, Failure> {
        let files = self.file_set()?;
        let folders = || self.files().chunk_by(|a, b| a.constants == b.constants);
        let partitions: BTreeSet<_> =
            folders().flat_map(|files| files[0].constants.folders()).map(|(name, _)| name).collect();

        let mut is_chosen = vec![true; self.files().len()];
        if partitions.iter().any(|name| clause.uses(name)) {
            let predicate =
                clause.partition_predicate(&Names::default().with_partitions(partitions.iter().copied()))?;
            let choose =
                |files: &[DataFile]| std::iter::repeat_n(files[0].constants.may_match(&predicate), files.len());
            is_chosen = folders().flat_map(choose).collect();
        }
        let predicate = self.predicate(clause, &files, &partitions, &is_chosen)?;

        let request = Request::new(&predicate);
        let request = if self.settings().ignore_tags { request.ignoring_tags() } else { request };
        let decoder = files.prune_decoder(&request, &self.read_options()).map_err(Failure::failed)?;
        let mut verdicts = self.run_each(decoder, "pruning")?;
        verdicts.sort_unstable_by_key(|verdicts| verdicts.file);
        self.update_cache(&files);

        let pruned = Pruned { files, predicate, verdicts, is_chosen };
        self.warn_of(&pruned);
        Ok(pruned)
    }

    /// Reads the footer of each of `files` whose schema `set`, which came from a prune of this table, does not know.
    pub fn read_footers(&self, set: &FileSet, files: impl IntoIterator<Item = usize>) -> Result<(), Failure> {
        let unknown = files.into_iter().filter(|&file| set.schema(file).is_none());
        self.run(set.footers_decoder(unknown, &self.read_options()).map_err(Failure::failed)?, "reading footers")
    }

    /// Finds the clause's names, with as few footers as that takes.
    fn predicate(
        &self,
        clause: &Clause,
        set: &FileSet,
        partitions: &BTreeSet<&str>,
        is_chosen: &[bool],
    ) -> Result<Predicate, Failure> {
        let all = 0..self.files().len();
        let schemas = || all.clone().filter_map(|file| set.schema(file));
        let known_names = || Names::of(schemas()).with_partitions(partitions.iter().copied());

        self.read_footers(set, all.clone().filter(|&file| is_chosen[file]))?;
        if schemas().next().is_none() {
            self.read_footers(set, all.clone().filter(|&file| !is_chosen[file]).take(1))?;
        }
        let mut names = known_names();
        // Where files store a partition column too, either value keeps a file, and so any file may be kept.
        if !clause.resolves(&names) || partitions.iter().any(|name| clause.uses(name) && names.is_stored(name)) {
            self.read_footers(set, all.clone())?;
            names = known_names();
        }

        let observer = self.store().observer();
        let has_seen_all = || self.unlisted().is_empty() && schemas().count() == all.len();
        match clause.predicate(&names, observer) {
            // An unreadable file may have the name. The others lack it, and so are kept.
            Err(Failure::Usage(message)) if !clause.resolves(&names) && !has_seen_all() => {
                if schemas().next().is_some() {
                    observer.warning(&message);
                }
                clause.partition_predicate(&names)
            }
            predicate => predicate,
        }
    }
}
