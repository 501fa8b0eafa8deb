//! A page index for a crafted chunk, written field by field. Its pages are ten zero bytes each.

use super::thrift::{Fields, Thrift, binary, fields};

const PAGE_BYTES: i64 = 10;

#[derive(Clone)]
pub(crate) struct Pages {
    first_rows: Vec<i64>,
    /// Fields of `ColumnIndex`.
    column_index: Fields,
    /// Applied to the offset and the size of each page.
    misplace: fn(i64, i32) -> (i64, i32),
}

impl Pages {
    /// Pages without nulls, each by its first row, its min and its max.
    pub(crate) fn of<T: AsRef<[u8]>>(pages: &[(i64, T, T)]) -> Self {
        let column_index = Fields::from([
            (1, Thrift::List(vec![Thrift::Bool(false); pages.len()])),
            (2, Thrift::List(pages.iter().map(|page| binary(&page.1)).collect())),
            (3, Thrift::List(pages.iter().map(|page| binary(&page.2)).collect())),
            // Ascending, whether or not they are.
            (4, Thrift::I32(1)),
            (5, Thrift::List(vec![Thrift::I64(0); pages.len()])),
        ]);
        Self { first_rows: pages.iter().map(|page| page.0).collect(), column_index, misplace: |at, size| (at, size) }
    }

    /// Sets a list of `ColumnIndex`.
    pub(crate) fn list(mut self, id: i16, items: impl IntoIterator<Item = Thrift>) -> Self {
        self.column_index.insert(id, Thrift::List(items.into_iter().collect()));
        self
    }

    pub(crate) fn without(mut self, id: i16) -> Self {
        self.column_index.remove(&id);
        self
    }

    pub(crate) fn null_pages(self, marks: &[bool]) -> Self {
        self.list(1, marks.iter().copied().map(Thrift::Bool))
    }

    pub(crate) fn nulls(self, counts: &[i64]) -> Self {
        self.list(5, counts.iter().copied().map(Thrift::I64))
    }

    pub(crate) fn nans(self, counts: &[i64]) -> Self {
        self.list(8, counts.iter().copied().map(Thrift::I64))
    }

    pub(crate) fn first_rows(self, first_rows: &[i64]) -> Self {
        Self { first_rows: first_rows.to_vec(), ..self }
    }

    pub(crate) fn misplaced(self, misplace: fn(i64, i32) -> (i64, i32)) -> Self {
        Self { misplace, ..self }
    }

    /// Appends the pages and their index to `file`, and points a chunk's `outer` fields and `metadata` at them.
    pub(crate) fn write(&self, file: &mut Vec<u8>, outer: &mut Fields, metadata: &mut Fields) {
        let (start, size) = (file.len() as i64, self.first_rows.len() as i64 * PAGE_BYTES);
        metadata.extend([(7, Thrift::I64(size)), (9, Thrift::I64(start))]);
        file.resize((start + size) as usize, 0);
        let locations = self.first_rows.iter().zip(0..).map(|(&first_row, page)| {
            let (offset, size) = (self.misplace)(start + page * PAGE_BYTES, PAGE_BYTES as i32);
            fields([(1, Thrift::I64(offset)), (2, Thrift::I32(size)), (3, Thrift::I64(first_row))])
        });
        let offset_index = fields([(1, Thrift::List(locations.collect()))]);
        for (id, index) in [(4, offset_index), (6, Thrift::Struct(self.column_index.clone()))] {
            let start = file.len();
            index.write(file);
            outer.extend([(id, Thrift::I64(start as i64)), (id + 1, Thrift::I32((file.len() - start) as i32))]);
        }
    }
}
