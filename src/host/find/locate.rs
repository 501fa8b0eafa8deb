//! Where the pages of a piece lie: by its file's offset index, or else by our index.

use super::piece::Piece;
use super::stored::StoredColumn;
use crate::Result;
use crate::host::Table;
use crate::host::store::Object;
use crate::index::{Index, IndexedFile, SidecarRead};
use crate::prune::{ChunkPages, page_decoder};
use crate::push::{Decoder, Inbox, Job};

/// A data file is source 0.
const SIDECAR: u64 = 1;

impl Piece {
    /// The chunks of `columns`, sorted by leaf.
    pub(super) fn locate(&self, table: &Table, columns: &[&StoredColumn]) -> Result<Vec<ChunkPages>> {
        let mut leaves: Vec<_> = columns.iter().flat_map(|column| column.leaves.clone()).collect();
        leaves.sort_unstable();
        leaves.dedup();
        let (footer, group) = (&self.file.footer, self.file.footer.row_group(self.row_group)?);
        let lacks_offsets =
            |&leaf: &usize| footer.schema().leaf(leaf).is_ok_and(|leaf| group.offset_index_range(leaf).is_err());
        let index = leaves.iter().any(lacks_offsets).then(|| self.index(table)).flatten();
        let decoder = page_decoder(footer, &self.rows, &leaves, index, &table.read_options())?;
        table.store().run_over(decoder, |source| self.source(table, source))
    }

    /// What the table's index knows of its file or, failing that, its sidecar. The prune has warned of any trouble.
    pub(super) fn index(&self, table: &Table) -> Option<&IndexedFile> {
        let open_sidecar = || {
            let file = &table.files()[self.file.place];
            let size = file.sidecar.as_ref()?.size;
            let decoder =
                Decoder::new(SidecarHead { read: SidecarRead::new(SIDECAR, size), size }, table.read_options());
            let sidecar = table.store().run_over(decoder, |source| self.source(table, source)).ok()?;
            let tags = (!table.settings().ignore_tags).then(|| file.object.tags());
            sidecar.file(file.object.size, Some(&self.file.footer), tags.as_ref()).ok()
        };
        self.file.index.get_or_init(open_sidecar).as_ref()
    }

    fn source(&self, table: &Table, source: u64) -> Option<Object> {
        table.source(if source <= SIDECAR { 2 * self.file.place as u64 + source } else { source })
    }
}

struct SidecarHead {
    read: SidecarRead,
    size: u64,
}

impl Job for SidecarHead {
    type Output = Index;

    fn source_size(&self, source: u64) -> Option<u64> {
        (source == SIDECAR).then_some(self.size)
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Index>> {
        self.read.advance(inbox)
    }
}
