//! The time zones that files give their columns. Only the Arrow schema in a footer has them.

use std::collections::{HashMap, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Zone;
use crate::footer::{ArrowSchema, Schema};

/// An IPC message starts with this and its length, unless it is older than Arrow 0.15.
const CONTINUATION: [u8; 4] = [0xff; 4];

#[derive(Default)]
pub(crate) struct ColumnZones {
    /// The names of the zones at or under each lower-cased top-level name.
    by_column: HashMap<String, HashSet<String>>,
    /// Whether some file's are not known.
    has_unknown: bool,
}

impl ColumnZones {
    pub(crate) fn of(schemas: &[&Schema]) -> Self {
        let mut zones = Self::default();
        for stored in schemas.iter().map(|schema| schema.arrow_schema()).collect::<HashSet<_>>() {
            zones.has_unknown |= match stored {
                ArrowSchema::Absent => false,
                ArrowSchema::Unknown => true,
                ArrowSchema::Base64(encoded) => zones.add(encoded).is_none(),
            };
        }
        zones
    }

    /// The name of the zone at or under a top-level column, if there is just one.
    pub(crate) fn only_name(&self, column: &str) -> Option<&str> {
        let names = self.by_column.get(&column.to_lowercase()).filter(|names| names.len() == 1)?;
        names.iter().next().map(String::as_str)
    }

    pub(super) fn under(&self, column: &str) -> Vec<Zone> {
        let names = self.by_column.get(&column.to_lowercase()).into_iter().flatten();
        match names.map(|name| name.parse()).collect() {
            Ok(zones) if !self.has_unknown => zones,
            known => Zone::every_offset().chain(known.unwrap_or_default()).collect(),
        }
    }

    fn add(&mut self, encoded: &[u8]) -> Option<()> {
        let bytes = BASE64_STANDARD.decode(encoded).ok()?;
        let message = bytes.strip_prefix(&CONTINUATION).unwrap_or(&bytes).get(4..)?;
        // Only the flatbuffer is read: Arrow's conversion of it panics on a type that it does not know.
        for column in arrow_ipc::root_as_message(message).ok()?.header_as_schema()?.fields()? {
            let mut to_visit = vec![column];
            while let Some(field) = to_visit.pop() {
                to_visit.extend(field.children().into_iter().flatten());
                if let Some(zone) = field.type_as_timestamp().and_then(|timestamp| timestamp.timezone())
                    && !zone.is_empty()
                {
                    self.by_column.entry(column.name()?.to_lowercase()).or_default().insert(zone.to_owned());
                }
            }
        }
        Some(())
    }
}
