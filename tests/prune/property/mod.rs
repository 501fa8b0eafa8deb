//! Random files of every type, random predicates, and no skipped row group that a row-by-row evaluation matches.
//!
//! `PQSKIP_SEEDS` sets how many files are tried.

mod columns;
mod engine;
mod file;
mod predicates;
mod rows;

use std::collections::{HashMap, HashSet};

use pqskip::prune::{self, Reason};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use self::columns::COLUMNS;
use self::engine::{ENGINES, Expr};
pub(crate) use self::file::RandomFile;
use crate::host::{Arrival, costing, drive, footer};

const PREDICATES_PER_FILE: usize = 300;

fn seeds() -> u64 {
    std::env::var("PQSKIP_SEEDS").map_or(30, |seeds| seeds.parse().unwrap())
}

#[test]
fn no_matching_row_is_lost() {
    let (mut without_a_match, mut skips, mut block_reads) = (0, HashMap::<Reason, usize>::new(), 0);
    let mut pruned_by = HashSet::new();
    for seed in 0..seeds() {
        let rng = &mut StdRng::seed_from_u64(seed);
        let file = RandomFile::new(rng);
        let footer = footer(&file.bytes);
        for _ in 0..PREDICATES_PER_FILE {
            let (expr, predicate) = file.predicate(rng);
            let run =
                |options, arrival| drive(prune::decoder(&footer, &predicate, None, &options), &file.bytes, arrival);
            let (verdicts, reads) = run(costing(0), Arrival::AsAsked);
            block_reads += reads.iter().flatten().filter(|range| range.length == 32).count();

            let mut options = costing(*[0, 100, 4 << 10, 1 << 20].choose(rng).unwrap());
            options.max_bytes_in_flight = 1 << rng.random_range(0..20);
            assert_eq!(run(options, *Arrival::ALL.choose(rng).unwrap()).0, verdicts, "seed {seed}: {expr:?}");

            for (index, (rows, verdict)) in file.row_groups.iter().zip(verdicts.unwrap().row_groups()).enumerate() {
                let matches = |engine| rows.iter().any(|row| expr.evaluate(row, engine) == Some(true));
                if let Some(engine) = ENGINES.into_iter().find(|&engine| matches(engine)) {
                    assert!(
                        verdict.keeps(),
                        "seed {seed}: {engine:?} matches {expr:?} in row group {index}: {verdict:?}"
                    );
                    continue;
                }
                without_a_match += 1;
                if !verdict.keeps() {
                    *skips.entry(verdict.reason()).or_default() += 1;
                    if let Expr::Test(column, _) = expr {
                        pruned_by.insert((column, verdict.reason()));
                    }
                }
            }
        }
    }

    println!("of {without_a_match} row groups without a match, these were skipped: {skips:?}");
    assert!(skips.values().sum::<usize>() * 2 > without_a_match, "fewer than half were skipped");
    assert!(block_reads > 100, "only {block_reads} single blocks were read");
    for (index, column) in COLUMNS.iter().enumerate() {
        assert!(pruned_by.contains(&(index, Reason::Statistics)), "statistics never pruned {}", column.schema);
        assert_eq!(pruned_by.contains(&(index, Reason::Filter)), column.has_usable_filter(), "{}", column.schema);
    }
}
