//! What each file's sidecar holds, and whether a prune would use it.

use pqskip::index::{Index, IndexedColumn};
use pqskip::push::ReadOptions;

use crate::open::Opened;
use crate::terminal;

pub(super) struct Sidecar {
    pub(super) path: String,
    pub(super) bytes: u64,
    /// What it indexes, or why it is ignored.
    pub(super) columns: pqskip::Result<Vec<IndexedColumn>>,
}

/// Reads only the sidecars' directories. `verify` finds damage further on.
pub(super) fn read_all(opened: &Opened, ignore_tags: bool) -> Vec<Option<Sidecar>> {
    let files = opened.table.files().iter().zip(opened.dataset.files());
    let progress = terminal::progress("reading sidecars", files.len() as u64);
    let sidecars = progress.wrap_iter(files).map(|(listed, file)| {
        let (source, footer) = (listed.sidecar.as_ref()?, file.footer().ok()?);
        let index = opened.table.store().run(Index::directory_decoder(source.size, &ReadOptions::default()), source);
        let tags = (!ignore_tags).then(|| listed.object.tags());
        let columns = index.and_then(|index| index.check_current(footer, tags.as_ref()).map(|()| index.columns()));
        Some(Sidecar { path: source.location.to_string(), bytes: source.size, columns })
    });
    sidecars.collect()
}
