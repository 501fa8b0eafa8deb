//! What a sidecar costs: its size, its rate, and the reads of a lookup.

use pqskip::index::IndexKind;

use crate::support::{TAGS, Table, equal, i64s, one_of, prune};

/// Row group `g` holds `counts[g]` even ids from `g << 32` on.
fn table_of(counts: &[i64]) -> Table {
    let ids = |(&count, group): (&i64, i64)| vec![i64s((0..count).map(|id| (group << 32) + 2 * id))];
    Table::new("optional int64 x;", counts.iter().zip(0..).map(ids).collect())
}

#[test]
fn a_key_takes_under_23_bits_at_one_in_a_million_however_the_counts_differ() {
    let mixes = [[vec![30_000], vec![30; 39]].concat(), [11_000, 11].repeat(3), vec![20, 200, 2_000, 20_000]];
    for counts in mixes {
        let table = table_of(&counts);
        let sidecar = table.index(&[(0, IndexKind::Bloom)], 1e-6);
        assert!(sidecar.len() as i64 * 8 < 23 * counts.iter().sum::<i64>(), "{} bytes for {counts:?}", sidecar.len());
        for (group, &count) in counts.iter().enumerate() {
            let last = ((group as i64) << 32) + 2 * (count - 1);
            assert!(table.kept(&sidecar, &equal("x", last)).contains(&group));
        }
    }
}

#[test]
fn a_key_that_is_everywhere_is_stored_once() {
    let table = Table::new("optional int64 x;", vec![vec![i64s(0..500)]; 40]);
    let sidecar = table.index(&[(0, IndexKind::Bloom)], 1e-6);
    assert!(sidecar.len() < 500 * 6, "{}", sidecar.len());
    assert_eq!(table.kept(&sidecar, &equal("x", 499)).len(), 40);
    assert_eq!(table.kept(&sidecar, &equal("x", 500)), [0; 0]);
}

#[test]
fn a_key_costs_one_small_read_after_the_directory_and_has_its_rate() {
    let table = table_of(&[3_000; 40]);
    let sidecar = table.index(&[(0, IndexKind::Bloom)], 0.01);
    let mut false_positives = 0;
    for absent in 0..250 {
        let (verdicts, reads) = prune(&table.bytes, &sidecar, Some(TAGS), &equal("x", 2 * absent + 1));
        assert!(reads.len() <= 2 && reads.iter().all(|read| read.source == 1), "{reads:?}");
        assert!(reads.iter().all(|read| read.length < sidecar.len() as u64 / 8), "{reads:?}");
        false_positives += verdicts.kept().count();
    }
    // Of 10,000 probes, 100 are expected. Rounding sizes up makes it fewer.
    assert!((40..=130).contains(&false_positives), "{false_positives}");
}

#[test]
fn a_directory_longer_than_the_first_guess_takes_one_more_read() {
    let fields: String = (0..300).map(|leaf| format!("optional int64 a_column_with_a_long_name_{leaf};")).collect();
    let table = Table::new(&fields, (0..2).map(|group| vec![i64s([group]); 300]).collect());
    let sidecar = table.index(&(0..300).map(|leaf| (leaf, IndexKind::Bloom)).collect::<Vec<_>>(), 0.001);
    let (verdicts, reads) = prune(&table.bytes, &sidecar, Some(TAGS), &equal("a_column_with_a_long_name_299", 1));
    assert_eq!((verdicts.kept().collect::<Vec<_>>(), reads.len()), (vec![1], 3));
}

#[test]
fn a_long_list_finds_each_of_its_values() {
    let table = table_of(&[5_000, 10, 5_000, 0, 700]);
    let sidecar = table.index(&[(0, IndexKind::Bloom)], 1e-8);
    for (present, expected) in [((1_i64 << 32) + 18, 1), ((2 << 32) + 9_998, 2), (4 << 32, 4)] {
        let values = (0..2_000_i64).map(|id| 2 * id + 1).chain([present]);
        assert_eq!(table.kept(&sidecar, &one_of("x", values)), [expected]);
    }
}
