//! Row ranges, checked row by row, in files whose columns break their pages at different rows.

use pqskip::prune::{Reason, Request};
use pqskip::rows::RowSet;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::engine::ENGINES;
use super::{PREDICATES_PER_FILE, RandomFile, seeds};
use crate::host::{Arrival, costing, drive, footer};

#[test]
fn every_matching_row_is_kept_and_every_sure_row_matches() {
    let (mut partly_kept, mut skipped_by_pages, mut sure) = (0, 0, 0);
    for seed in 0..seeds() / 2 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let file = RandomFile::with_pages(rng);
        let footer = footer(&file.bytes);
        for _ in 0..PREDICATES_PER_FILE {
            let (expr, predicate) = file.predicate(rng);
            let mut request = Request::new(&predicate);
            let mut scope = RowSet::from(0..footer.row_count());
            if rng.random_bool(0.3) {
                scope = (0..footer.row_count()).filter(|_| rng.random()).map(|row| row..row + 1).collect();
                request = request.rows(scope.clone());
            }
            let run = |options, arrival| drive(request.decoder(&footer, &options), &file.bytes, arrival).0.unwrap();
            let verdicts = run(costing(0), Arrival::AsAsked);
            let mut options = costing(*[0, 100, 1 << 20].choose(rng).unwrap());
            options.max_bytes_in_flight = 1 << rng.random_range(0..20);
            assert_eq!(run(options, *Arrival::ALL.choose(rng).unwrap()), verdicts, "seed {seed}: {expr:?}");
            assert!(scope.covers(&verdicts.rows()), "seed {seed}: {expr:?}");

            for ((group, rows), verdict) in footer.row_groups().zip(&file.row_groups).zip(verdicts.row_groups()) {
                assert_eq!(verdict.keeps(), verdict.reason().keeps(), "seed {seed}: {expr:?}");
                for (number, row) in (group.first_row()..).zip(rows).filter(|&(number, _)| scope.contains(number)) {
                    let matches = ENGINES.map(|engine| expr.evaluate(row, engine) == Some(true));
                    let (is_kept, case) = (verdict.rows().contains(number), (seed, number, &expr, verdict));
                    assert!(is_kept || !matches.contains(&true), "a row is lost: {case:?}");
                    assert!(!(is_kept && verdict.every_row_matches() && matches.contains(&false)), "unsure: {case:?}");
                }
                let in_scope = scope.within(group.first_row()..group.first_row() + group.row_count());
                partly_kept += usize::from(verdict.keeps() && *verdict.rows() != in_scope);
                skipped_by_pages += usize::from(verdict.reason() == Reason::PageIndex);
                sure += usize::from(verdict.every_row_matches());
            }
        }
    }
    assert!(partly_kept > 300 && skipped_by_pages > 20 && sure > 300, "{partly_kept}, {skipped_by_pages}, {sure}");
}
