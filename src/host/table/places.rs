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

/// A table, and the folder of its index.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) table: Location,
    pub(super) folder: Location,
}

/// The places of every index that may cover the files in `folder`, the nearest first.
pub(super) fn index_candidates(folder: &Location, index_dir: Option<&Location>) -> Result<Vec<Place>> {
    let places = index::index_candidates(&widen(&folder.absolute()), index_dir.map(widen).as_deref())?;
    Ok(places.iter().map(|place| Place::of(place, folder, index_dir)).collect())
}

/// Where a new index of `folder` goes.
pub(super) fn index_place(folder: &Location, index_dir: Option<&Location>) -> Result<Place> {
    let place = index::index_place(&widen(&folder.absolute()), index_dir.map(widen).as_deref())?;
    Ok(Place::of(&place, folder, index_dir))
}

impl Place {
    fn of(place: &index::IndexPlace, data: &Location, index_dir: Option<&Location>) -> Self {
        Self { table: narrow(&place.table, data), folder: narrow(&place.folder, index_dir.unwrap_or(data)) }
    }
}

fn widen(location: &Location) -> String {
    location.as_bytes().iter().copied().map(char::from).collect()
}

fn narrow(text: &str, same_store: &Location) -> Location {
    same_store.with_text(text.chars().map(|c| c as u8).collect::<Vec<_>>())
}
