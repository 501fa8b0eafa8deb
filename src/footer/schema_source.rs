//! The bytes that a schema is made from, by which it is stored, and shared between files.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{ArrowSchema, Schema};
use crate::{Result, stored};

/// All that a footer says of its schema. This is a stored format, described in `docs/formats.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct SchemaSource<'a> {
    /// The Thrift list `schema`.
    #[serde(serialize_with = "stored::in_one_piece")]
    pub(crate) elements: &'a [u8],
    /// The Thrift list `column_orders`, or nothing.
    #[serde(serialize_with = "stored::in_one_piece")]
    pub(crate) orders: &'a [u8],
    #[serde(borrow)]
    pub(crate) arrow: ArrowSchema<'a>,
}

impl Schema {
    /// The Arrow schema that the file's writer stored.
    pub fn arrow_schema(&self) -> ArrowSchema<'_> {
        self.source().arrow
    }

    pub(crate) fn source(&self) -> SchemaSource<'_> {
        stored::take(&self.source).expect("the pool encoded it").0
    }
}

/// The distinct schemas that have been read, so that files with the same one share it.
#[derive(Default)]
pub(crate) struct SchemaPool(HashMap<u64, Arc<Schema>>);

impl SchemaPool {
    /// The schema that `source` describes. It is parsed only the first time.
    pub(crate) fn share(&mut self, source: SchemaSource<'_>) -> Result<Arc<Schema>> {
        let arrow_key = match source.arrow {
            ArrowSchema::Unknown => 0,
            ArrowSchema::Absent => 1,
            ArrowSchema::Base64(bytes) => xxh3_64(bytes),
        };
        let key = xxh3_64_with_seed(source.elements, xxh3_64_with_seed(source.orders, arrow_key));
        if let Some(known) = self.0.get(&key).filter(|known| known.source() == source) {
            return Ok(known.clone());
        }
        let mut encoded = Vec::new();
        stored::append(&mut encoded, &source)?;
        let schema = Arc::new(Schema::parse(source.elements, source.orders, encoded)?);
        self.0.insert(key, schema.clone());
        Ok(schema)
    }
}
