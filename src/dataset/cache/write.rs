//! Writes a footer cache.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use super::{Content, FORMAT, Head, RELEASE, Record, StoredSchema, is_worth_storing, lasting_error_number};
use crate::dataset::{Dataset, FileEntry};
use crate::footer::Schema;
use crate::{Result, memory, stored};

impl Dataset {
    /// A cache of this dataset's footers, for a later [`decoder`](Self::decoder).
    ///
    /// It leaves out files without tags, and those whose read the host failed.
    pub fn encode_cache(&self) -> Result<Vec<u8>> {
        let (mut schemas, mut writers) = (Table::<*const Schema, StoredSchema<'_>>::new(), Table::new());
        let (mut records, mut previous_name) = (Vec::new(), &[][..]);
        for file in self.files().iter().filter(|file| is_worth_storing(&file.entry, &file.footer)) {
            let content = match &file.footer {
                Ok(footer) => Content::Readable {
                    schema: schemas.number(
                        Arc::as_ptr(footer.shared_schema()),
                        (footer.schema().source().elements, footer.schema().source().orders),
                    ),
                    writer: footer.created_by().map(|writer| writers.number(writer, writer)),
                    footer: footer.pack()?,
                },
                Err(error) => Content::Unreadable {
                    kind: lasting_error_number(error).expect("other errors are not worth storing"),
                    message: error.message(),
                },
            };
            stored::append(&mut records, &Record::new(&file.entry, previous_name, content))?;
            previous_name = &file.entry.name;
        }
        let head = Head { release: RELEASE, schema_count: schemas.count(), writer_count: writers.count() };
        FORMAT.frame(|body| {
            stored::append(body, &head)?;
            schemas.values.iter().try_for_each(|schema| stored::append(body, schema))?;
            writers.values.iter().try_for_each(|writer| stored::append(body, writer))?;
            memory::extend(body, &records)
        })
    }
}

impl<'a> Record<'a> {
    fn new(entry: &'a FileEntry, previous_name: &[u8], content: Content<'a>) -> Self {
        let shared = entry.name.iter().zip(previous_name).take_while(|(ours, theirs)| ours == theirs).count();
        let name_shared = u8::try_from(shared).unwrap_or(u8::MAX);
        Self {
            name_shared,
            name_rest: &entry.name[name_shared.into()..],
            size: entry.size,
            mtime_ms: entry.tags.mtime_ms,
            etag: entry.tags.etag.as_deref(),
            content,
        }
    }
}

/// Values that files share, numbered in the order in which they came.
struct Table<K, V> {
    numbers: HashMap<K, u32>,
    values: Vec<V>,
}

impl<K: Eq + Hash, V> Table<K, V> {
    fn new() -> Self {
        Self { numbers: HashMap::new(), values: Vec::new() }
    }

    fn number(&mut self, key: K, value: V) -> u32 {
        let next = self.count();
        *self.numbers.entry(key).or_insert_with(|| {
            self.values.push(value);
            next
        })
    }

    fn count(&self) -> u32 {
        self.values.len() as u32
    }
}
