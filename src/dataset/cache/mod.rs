//! The footer cache. It holds what footers said and never what was made of them, so a later release's safety
//! rules apply to an old cache.
//!
//! The structs here are a stored format, described in `docs/formats.md`. Do not reorder or retype a field.

mod read;
mod write;

use serde::{Deserialize, Serialize};

pub(super) use read::load;
pub(super) use write::encode;

use super::FileEntry;
use crate::footer::{Footer, PackedFooter};
use crate::stored::{Format, Recognized};
use crate::{Error, ErrorKind, Result, limits};

const FORMAT: Format =
    Format { name: "footer cache", magic: *b"PQSKIPFC", version: 2, max_body_bytes: limits::MAX_CACHE_BYTES };

/// The errors that are a file's own, numbered by their place here. Any other may be gone at the next try.
const LASTING_ERRORS: [ErrorKind; 4] =
    [ErrorKind::Corrupt, ErrorKind::Unsupported, ErrorKind::Encrypted, ErrorKind::LimitExceeded];

/// What one release finds unreadable, the next may read.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// The start of the body. A `SchemaSource` for each schema follows it, then the writers, and then records up to the end.
#[derive(Serialize, Deserialize)]
struct Head<'a> {
    release: &'a str,
    schema_count: u32,
    writer_count: u32,
}

/// One version of one file.
#[derive(Serialize, Deserialize)]
struct Record<'a> {
    /// How many bytes of the name before it start this one. Being a byte, it bounds what a record can expand to.
    name_shared: u8,
    name_rest: &'a [u8],
    size: u64,
    mtime_ms: Option<i64>,
    etag: Option<&'a str>,
    content: Content<'a>,
}

#[derive(Serialize, Deserialize)]
enum Content<'a> {
    Readable {
        schema: u32,
        writer: Option<u32>,
        #[serde(borrow)]
        footer: PackedFooter<'a>,
    },
    Unreadable {
        kind: u8,
        message: &'a str,
    },
}

/// How the cache that was given served.
#[derive(Default)]
pub(super) struct Outcome {
    /// Whether it holds just what [`encode`] would give.
    pub(super) is_current: bool,
    /// Why it was ignored.
    pub(super) warning: Option<String>,
}

impl Outcome {
    /// Notes that a footer had to be read.
    pub(super) fn note_read(&mut self, entry: &FileEntry, footer: &Result<Footer>) {
        self.is_current &= !is_worth_storing(entry, footer);
    }
}

/// Whether a file that starts with `head` is a footer cache, which a host must know before it replaces one.
pub(crate) fn recognize_cache(head: &[u8]) -> Recognized {
    FORMAT.recognize(head)
}

fn is_worth_storing(entry: &FileEntry, footer: &Result<Footer>) -> bool {
    let has_tags = entry.tags.same_version(&entry.tags).is_some();
    has_tags
        && match footer {
            // Stored again, it would lack its page indexes for good.
            Ok(footer) => !footer.is_from_first_cache_format(),
            Err(error) => lasting_error_number(error).is_some(),
        }
}

fn lasting_error_number(error: &Error) -> Option<u8> {
    LASTING_ERRORS.iter().zip(0..).find_map(|(&kind, number)| (kind == error.kind()).then_some(number))
}
