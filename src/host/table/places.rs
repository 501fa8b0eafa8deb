//! Where indexes live: the library's rules, for a [`Location`].
//!
//! Those rules take text and change only ASCII, so each byte of a path can stand as one character.

use crate::error::ensure;
use crate::host::store::Location;
use crate::{Result, index};

/// Where the sidecar of `file` is, or would be.
pub(super) fn sidecar_location(file: &Location, index_dir: Option<&Location>) -> Result<Location> {
    let Some(index_dir) = index_dir else {
        ensure!(!file.is_on_the_web(), InvalidArgument, "a file on the web can have an index only under --index-dir");
        return Ok(narrow(&index::sidecar_path(&widen(file), None)?, file));
    };
    Ok(narrow(&index::sidecar_path(&widen(&file.absolute()), Some(&widen(index_dir)))?, index_dir))
}

fn widen(location: &Location) -> String {
    location.as_bytes().iter().copied().map(char::from).collect()
}

fn narrow(text: &str, same_store: &Location) -> Location {
    same_store.with_text(text.chars().map(|c| c as u8).collect::<Vec<_>>())
}
