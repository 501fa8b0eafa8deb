//! Which indexes would have let a search read less.

use super::folders;
use super::plan::Piece;
use crate::host::DataFile;
use crate::index::IndexKind;
use crate::predicate::{LeafTest, Predicate};
use crate::prune::Reason;

/// The kinds of index that might skip rows of `piece` and that its file lacks, each with its column.
pub(super) fn lacking(
    predicate: &Predicate,
    piece: &Piece,
    file: &DataFile,
    has: impl Fn(usize, IndexKind) -> bool,
) -> Vec<(IndexKind, String)> {
    let schema = piece.footer.schema();
    let advise = |test: LeafTest| {
        let (kind, leaf) = (kind_for(&test, piece)?, schema.leaf(test.leaf).ok()?);
        let is_folder = folders::value_in(&file.constants, leaf.path()[0]).is_some();
        (!is_folder && !has(test.leaf, kind)).then(|| (kind, leaf.to_string()))
    };
    predicate.normal_form().place(schema).into_iter().flatten().filter_map(advise).collect()
}

fn kind_for(test: &LeafTest, piece: &Piece) -> Option<IndexKind> {
    let lacks_a_filter = piece.reason != Reason::MayMatch;
    match test.bound()? {
        bound if bound.has_text_keys() => lacks_a_filter.then_some(IndexKind::Substrings),
        bound if bound.value_set().is_some() => lacks_a_filter.then_some(IndexKind::Bloom),
        _ => None,
    }
}
