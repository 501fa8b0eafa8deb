//! Writes a footer cache.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use super::{Content, FORMAT, Head, RELEASE, Record, is_worth_storing, lasting_error_number};
use crate::dataset::FileEntry;
use crate::footer::Footer;
use crate::{Result, memory, stored};

/// A cache of these files' footers, or of why they are unreadable.
pub(in crate::dataset) fn encode<'a>(
    files: impl Iterator<Item = (&'a FileEntry, &'a Result<Footer>)>,
) -> Result<Vec<u8>> {
    let (mut schemas, mut writers) = (Table::new(), Table::new());
    let (mut records, mut previous_name) = (Vec::new(), &[][..]);
    for (entry, footer) in files.filter(|(entry, footer)| is_worth_storing(entry, footer)) {
        let content = match footer {
            Ok(footer) => Content::Readable {
                schema: schemas.number(Arc::as_ptr(footer.shared_schema()), footer.schema().source()),
                writer: footer.created_by().map(|writer| writers.number(writer, writer)),
                footer: footer.pack()?,
            },
            Err(error) => Content::Unreadable {
                kind: lasting_error_number(error).expect("other errors are not worth storing"),
                message: error.message(),
            },
        };
        stored::append(&mut records, &Record::new(entry, previous_name, content))?;
        previous_name = &entry.name;
    }
    let head = Head { release: RELEASE, schema_count: schemas.count(), writer_count: writers.count() };
    FORMAT.frame(|body| {
        stored::append(body, &head)?;
        schemas.values.iter().try_for_each(|schema| stored::append(body, schema))?;
        writers.values.iter().try_for_each(|writer| stored::append(body, writer))?;
        memory::extend(body, &records)
    })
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
