//! Whatever is done to a table and its index, in whatever order, a prune keeps every matching row.

use std::collections::BTreeMap;
use std::fs;

use rand::prelude::*;

use crate::files::{bare, log_columns, paged, write};
use crate::folder::{INDEX, Kept};
use crate::run::Folder;

const IDS: i64 = 3000;

/// A table, and the ids that each of its files holds.
struct History {
    folder: Folder,
    files: BTreeMap<String, Vec<Option<i64>>>,
    rng: StdRng,
}

impl History {
    fn some_file(&mut self) -> String {
        self.files.keys().choose(&mut self.rng).unwrap().clone()
    }

    /// Files of as many rows mostly have the same size and footer too.
    fn write(&mut self, name: String) {
        let (rows, has_nulls) = (*[0, 60, 60, 60, 130, 1100].choose(&mut self.rng).unwrap(), self.rng.random_bool(0.3));
        let id = |_| (!has_nulls || self.rng.random_bool(0.9)).then(|| self.rng.random_range(0..IDS));
        let ids: Vec<_> = (0..rows).map(id).collect();
        let layout = if rows > 1000 { paged() } else { bare() };
        self.folder.write(&name, write(layout.set_dictionary_enabled(has_nulls), log_columns(ids.clone())));
        self.files.insert(name, ids);
    }

    fn change(&mut self, step: usize) {
        let (name, other) = (self.some_file(), self.some_file());
        let of_index = self.folder.contents(INDEX).into_keys().choose(&mut self.rng);
        match (self.rng.random_range(0..10), of_index) {
            (0, _) => self.write(name),
            (1, _) if self.files.len() > 2 => {
                fs::remove_file(self.folder.path(&name)).unwrap();
                self.files.remove(&name);
            }
            (2, _) if name != other => {
                fs::rename(self.folder.path(&name), self.folder.path(&other)).unwrap();
                let ids = self.files.remove(&name).unwrap();
                self.files.insert(other, ids);
            }
            (3, _) => self.folder.restore(&name),
            // The first bytes say whose a file is, and one that is not ours is never repaired.
            (4, Some(part)) => self.folder.damage(&part, self.rng.random_range(0.2..1.0)),
            (5, Some(part)) if step.is_multiple_of(2) => fs::remove_file(self.folder.path(part)).unwrap(),
            _ => self.write(format!("t/part={}/{step}.parquet", step % 3)),
        }
    }

    fn refresh(&mut self) {
        let name = self.some_file();
        let path = if self.rng.random_bool(0.3) { name.rsplit_once('/').unwrap().0 } else { "t" };
        let flags = ["--bloom id", "--bloom id --fpp 1e-8", "--substrings message", "--tokens message", "--bounds id"];
        self.folder.pqskip(&format!("index {path} {}", flags.choose(&mut self.rng).unwrap()), 0);
    }

    /// Asserts that a prune keeps each row that `matches`.
    fn check(&self, sql: &str, matches: impl Fn(Option<i64>) -> bool) -> Kept {
        let kept = self.folder.kept("t", sql);
        for (name, ids) in &self.files {
            for row in (0..ids.len()).filter(|&row| matches(ids[row])) {
                let is_kept = kept
                    .iter()
                    .any(|(file, rows)| file == name && rows.iter().any(|rows| rows.contains(&(row as u64))));
                assert!(is_kept, "{sql} loses row {row} of {name}");
            }
        }
        kept
    }

    fn query(&mut self) {
        // One id of each file, so that no file goes unchecked.
        let wanted: Vec<_> = self.files.values().filter_map(|ids| *ids.choose(&mut self.rng)?).chain([IDS]).collect();
        let joined = |each: fn(&i64) -> String| wanted.iter().map(each).collect::<Vec<_>>().join(" OR ");
        let sql = match self.rng.random_range(0..4) {
            0 => joined(|id| format!("message LIKE '%rd{id:07} sh%'")),
            1 => joined(|id| format!("has_token(message, 'ord{id:07}')")),
            2 => return drop(self.check("id < 30 OR id IS NULL", |id| id.is_none_or(|id| id < 30))),
            _ => joined(|id| format!("id = {id}")),
        };
        self.check(&sql, |id| id.is_some_and(|id| wanted.contains(&id)));
    }
}

#[test]
fn no_history_of_appends_rewrites_deletions_merges_and_damage_loses_a_row() {
    let seeds = std::env::var("PQSKIP_HISTORIES").map_or(2, |count| count.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        let mut history = History { folder: Folder::new(), files: BTreeMap::new(), rng: StdRng::seed_from_u64(seed) };
        history.write("t/part=0/first.parquet".into());
        for step in 0..30 {
            history.change(step);
            history.query();
            if history.rng.random_bool(0.7) {
                history.refresh();
                history.query();
            }
        }
        // One refresh mends it all.
        history.folder.pqskip("index t --bloom id", 0);
        assert!(!history.folder.pqskip("verify t", 0).stdout.contains("no index"));
        assert_eq!(history.check(&format!("id = {IDS}"), |_| false), []);
    }
}
