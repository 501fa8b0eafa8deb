//! Which indexes would have let a search read less.

use std::collections::HashSet;

use super::folders;
use super::piece::Piece;
use crate::host::Table;
use crate::index::{IndexKind, IndexedFile};
use crate::predicate::{Condition, LeafTest, Predicate};
use crate::prune::Reason;

/// True bounds skip parts of a row group, so they are worth having only if it has several granules.
const FEWEST_ROWS_FOR_BOUNDS: u64 = 100_000;

/// The kinds of index that might skip rows of `pieces` and that their files lack, each with its column.
pub(super) fn helpful_indexes(table: &Table, predicate: &Predicate, pieces: &[Piece]) -> Vec<(IndexKind, String)> {
    let (mut helpful, mut seen, mut said) = (Vec::new(), HashSet::new(), HashSet::new());
    for piece in pieces {
        let schema = piece.file.footer.schema();
        if !seen.insert((std::ptr::from_ref(schema), piece.reason)) {
            continue;
        }
        let indexed = piece.index(table).map(IndexedFile::columns).unwrap_or_default();
        let advise = |test: LeafTest| {
            let (kind, leaf) = (kind_for(&test, piece)?, schema.leaf(test.leaf).ok()?);
            let has_it = indexed.iter().any(|column| (column.leaf, column.kind) == (test.leaf, kind));
            let is_folder = folders::value_in(&table.files()[piece.file.place].constants, leaf.path()[0]).is_some();
            (!has_it && !is_folder).then(|| (kind, leaf.to_string()))
        };
        let advice = predicate.normal_form().place(schema).into_iter().flatten().filter_map(advise);
        helpful.extend(advice.filter(|advice| said.insert(advice.clone())));
    }
    helpful
}

fn kind_for(test: &LeafTest, piece: &Piece) -> Option<IndexKind> {
    let (bound, group) = (test.bound()?, piece.file.footer.row_group(piece.row_group).ok()?);
    let lacks_a_filter = piece.reason != Reason::MayMatch;
    let lacks_bounds = group.row_count() >= FEWEST_ROWS_FOR_BOUNDS
        && !test.is_repeated
        && group.column_index_range(&group.chunk(test.leaf).ok()?).is_err();
    match bound.condition {
        _ if bound.has_text_keys() => lacks_a_filter.then_some(IndexKind::Substrings),
        Condition::AnyOf(_) => lacks_a_filter.then_some(IndexKind::Bloom),
        Condition::Within { .. } => lacks_bounds.then_some(IndexKind::Bounds),
        _ => None,
    }
}
