//! Reads the Thrift `FileMetaData`: only the fields that pruning uses.

use xxhash_rust::xxh3::xxh3_64;

use super::{ArrowSchema, Chunks, Encoding, Footer, GroupFacts, SchemaPool, SchemaSource};
use crate::error::{ensure, error};
use crate::thrift::{self, Malformed, Reader, Shape};
use crate::{Error, Result, limits, memory};

/// With fewer row groups, learning the shape of each column's chunks costs more than it saves.
const MIN_GROUPS_FOR_SHAPES: usize = 4;
/// This bounds their memory, whatever a footer claims.
const MAX_SHAPES: usize = 50_000;

const ARROW_SCHEMA_KEY: &[u8] = b"ARROW:schema";

impl Footer {
    /// Reads the Thrift bytes of a footer, which are within the limit on its size.
    pub(super) fn parse(bytes: Vec<u8>, file_size: u64, schemas: &mut SchemaPool) -> Result<Self> {
        let (mut elements, mut orders, mut created_by, mut groups) = (None, &[][..], None, None);
        let mut arrow = ArrowSchema::Absent;
        // A signed plaintext footer has more bytes after the struct.
        Reader::new(&bytes).fields(|reader, id, kind| {
            match (id, kind) {
                (2, thrift::LIST) => elements = Some(reader.raw(kind)?),
                (4, thrift::LIST) => groups = read_row_groups(reader, bytes.len())?,
                (5, thrift::LIST) => arrow = read_arrow_schema(reader)?,
                (6, thrift::BINARY) => created_by = Some(String::from_utf8_lossy(reader.binary()?).into()),
                (7, thrift::LIST) => orders = reader.raw(kind)?,
                _ => reader.skip(kind)?,
            }
            Ok::<_, Error>(())
        })?;
        let elements = elements.ok_or_else(|| error!(Corrupt, "it has no schema"))?;
        let schema = schemas.share(SchemaSource { elements, orders, arrow })?;
        schema.check_paths_against(bytes.len() as u64)?;
        let (groups, starts) = groups.ok_or_else(|| error!(Corrupt, "it has no list of row groups"))?;
        let hash = xxh3_64(&bytes);
        Self::new(file_size, hash, created_by, schema, groups, Chunks { encoding: Encoding::Thrift, bytes, starts })
    }
}

/// Reads the list of keys and values.
fn read_arrow_schema<'a>(reader: &mut Reader<'a>) -> Result<ArrowSchema<'a>, Malformed> {
    let mut found = ArrowSchema::Absent;
    for _ in 0..reader.list_of(thrift::STRUCT)?.unwrap_or(0) {
        let (mut key, mut value) = (None, None);
        reader.fields(|reader, id, kind| match (id, kind) {
            (1, thrift::BINARY) => reader.binary().map(|bytes| key = Some(bytes)),
            (2, thrift::BINARY) => reader.binary().map(|bytes| value = Some(bytes)),
            _ => reader.skip(kind),
        })?;
        if let (Some(ARROW_SCHEMA_KEY), Some(value)) = (key, value) {
            found = ArrowSchema::Base64(value);
        }
    }
    Ok(found)
}

/// Reads the row groups, and notes where in a footer of `footer_length` each of their chunks starts.
fn read_row_groups(reader: &mut Reader<'_>, footer_length: usize) -> Result<Option<(Vec<GroupFacts>, Vec<u32>)>> {
    let Some(count) = reader.list_of(thrift::STRUCT)? else { return Ok(None) };
    limits::check("the number of row groups", count as u64, limits::MAX_ROW_GROUPS)?;
    let (mut groups, mut starts) = (memory::with_capacity(count)?, Vec::new());
    let (mut chunks_in_each, mut shapes) = (None, Vec::new());
    for index in 0..count {
        let (mut rows, mut offset, mut compressed_bytes) = (None, None, None);
        let first_chunk = starts.len();
        reader.fields(|reader, id, kind| {
            match (id, kind) {
                (1, thrift::LIST) => {
                    starts.truncate(first_chunk);
                    let chunks = reader.list_of(thrift::STRUCT)?.unwrap_or(0);
                    if shapes.is_empty() && count >= MIN_GROUPS_FOR_SHAPES {
                        shapes = memory::filled(Shape::default(), chunks.min(MAX_SHAPES))?;
                    }
                    for leaf in 0..chunks {
                        memory::push(&mut starts, (footer_length - reader.rest().len()) as u32)?;
                        match shapes.get_mut(leaf) {
                            Some(shape) => shape.skip(reader)?,
                            None => reader.skip(thrift::STRUCT)?,
                        }
                    }
                }
                (3, thrift::I64) => rows = u64::try_from(reader.i64()?).ok(),
                (5, thrift::I64) => offset = Some(reader.i64()?),
                (6, thrift::I64) => compressed_bytes = Some(reader.i64()?),
                _ => reader.skip(kind)?,
            }
            Ok::<_, Error>(())
        })?;
        let chunks = starts.len() - first_chunk;
        let expected = *chunks_in_each.get_or_insert(chunks);
        ensure!(chunks == expected, Corrupt, "row group {index} has {chunks} chunks, but the first has {expected}");
        let rows = rows.ok_or_else(|| error!(Corrupt, "row group {index} has no valid row count"))?;
        groups.push(GroupFacts { rows, offset, compressed_bytes });
    }
    Ok(Some((groups, starts)))
}
