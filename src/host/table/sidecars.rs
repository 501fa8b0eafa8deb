//! Finds the files' own indexes.

use std::collections::HashMap;
use std::io;

use super::places::sidecar_location;
use crate::host::store::{Found, Location, Object, Store};

/// The sidecars that a listing came upon.
#[derive(Default)]
pub(super) struct Sidecars(HashMap<Location, Object>);

impl Sidecars {
    /// The sidecar of one file.
    pub(super) fn of_file(store: &Store, file: &Location, index_dir: Option<&Location>) -> Self {
        let mut sidecars = Self::default();
        if let Ok(location) = sidecar_location(file, index_dir) {
            let found = store.stat_existing(&location).map_or_else(|error| Found::Failed(location, error), Found::File);
            sidecars.add(store, found);
        }
        sidecars
    }

    /// Those under `index_dir`, of the files under `folder`.
    pub(super) fn in_mirror(store: &Store, folder: &Location, index_dir: &Location) -> Self {
        let mut sidecars = Self::default();
        if let Some(mirror) =
            sidecar_location(&folder.join("file"), Some(index_dir)).ok().and_then(|sidecar| sidecar.parent())
        {
            let found =
                store.walk(&mirror, &|_| true, &Vec::new).unwrap_or_else(|error| vec![Found::Failed(mirror, error)]);
            found.into_iter().for_each(|found| sidecars.add(store, found));
        }
        sidecars
    }

    pub(super) fn add(&mut self, store: &Store, found: Found) {
        use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound, PermissionDenied};
        match found {
            Found::File(sidecar) => _ = self.0.insert(normal(&sidecar.location), sidecar),
            // A bucket says the same of a missing object to a user who may not list it.
            Found::Failed(location, error) if location.is_remote() && error.kind() == PermissionDenied => {}
            Found::Failed(location, error) if !matches!(error.kind(), NotFound | NotADirectory | InvalidFilename) => {
                store.observer().warning(&format!("{location}: the sidecar index is ignored: {error}"));
            }
            _ => {}
        }
    }

    pub(super) fn take(&mut self, file: &Location, index_dir: Option<&Location>) -> Option<Object> {
        if self.0.is_empty() { None } else { self.0.remove(&normal(&sidecar_location(file, index_dir).ok()?)) }
    }
}

/// `a//b` and `./a/b` are `a/b`.
fn normal(location: &Location) -> Location {
    let is_name = |part: &std::path::Component<'_>| *part != std::path::Component::CurDir;
    location.as_local().map_or_else(
        || location.clone(),
        |path| path.components().filter(is_name).collect::<std::path::PathBuf>().into(),
    )
}
