//! Finds what one path names: a file, the files under a folder, or those that a glob matches.

use std::io;

use super::glob::Glob;
use super::sidecars::Sidecars;
use super::site_search::SiteSearch;
use crate::dataset::{Membership, TableFormat};
use crate::host::Failure;
use crate::host::store::{Found, Location, Object, Store, both};

const SIDECAR_FOLDER: &[u8] = b"_pqskip";

/// What a path turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootKind {
    /// One file, or nothing that could be listed.
    File,
    /// A folder, all of which was listed.
    Folder,
    /// A pattern.
    Glob,
}

/// A file that may belong to the table, or a path that could not be listed.
pub(super) type Candidate = Result<(Object, Membership), (Location, io::Error)>;

pub(super) struct Search {
    pub(super) kind: RootKind,
    /// The deepest folder that holds all that the path names.
    pub(super) folder: Option<Location>,
    pub(super) candidates: Vec<Candidate>,
    pub(super) sidecars: Sidecars,
    pub(super) managed_by: Option<(TableFormat, Location)>,
}

pub(super) struct Searcher<'a> {
    pub(super) store: &'a Store,
    pub(super) index_dir: Option<&'a Location>,
    pub(super) sites: SiteSearch<'a>,
}

impl<'a> Searcher<'a> {
    pub(super) fn new(store: &'a Store, index_dir: Option<&'a Location>) -> Self {
        Self { store, index_dir, sites: SiteSearch::new(store, index_dir) }
    }

    pub(super) fn search(&self, path: &Location) -> Result<Search, Failure> {
        // What stands under the very name comes first. In a bucket that takes requests, which a `*` is not worth.
        let is_surely_glob = path.is_remote() && !path.is_on_the_web() && path.as_bytes().contains(&b'*');
        let literal = if is_surely_glob { Err(io::ErrorKind::NotFound.into()) } else { self.literal(path) };
        let found = match literal {
            Err(error) if error.kind() == io::ErrorKind::NotFound => match Glob::parse(path)? {
                Some(glob) => {
                    self.folder(&glob.folder, Some(&glob)).and_then(|search| match search.candidates.is_empty() {
                        true => Err(io::Error::other("no file matches it")),
                        false => Ok(search),
                    })
                }
                None => Err(error),
            },
            found => found,
        };
        Ok(found.unwrap_or_else(|error| Search::of_file(path, Err((path.clone(), error)), Sidecars::default())))
    }

    fn literal(&self, path: &Location) -> io::Result<Search> {
        if path.as_bytes().is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        } else if !path.is_remote() || path.is_on_the_web() {
            return match self.file(path) {
                Err(error) if error.kind() == io::ErrorKind::IsADirectory => self.folder(path, None),
                file => file,
            };
        } else if path.parent().is_none() {
            return self.folder(path, None);
        }
        // A bucket has no folders, so only asking tells. Spark names its folders as files too.
        let (file, folder) = match Membership::of(path.name()) {
            Membership::Data => both(true, || Some(self.file(path)), || self.folder(path, None)),
            _ => (None, self.folder(path, None)),
        };
        match folder {
            Ok(folder) if !folder.candidates.is_empty() || folder.managed_by.is_some() => Ok(folder),
            Ok(_) => file.unwrap_or_else(|| self.file(path)),
            // A user may be allowed to read an object and not to list.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                file.unwrap_or_else(|| self.file(path)).or(Err(error))
            }
            Err(error) => Err(error),
        }
    }

    fn file(&self, path: &Location) -> io::Result<Search> {
        let sidecars = || Sidecars::of_file(self.store, path, self.index_dir);
        let (file, sidecars) = match path.is_remote() {
            true => both(true, || self.store.stat_existing(path), sidecars),
            false => (Ok(self.store.stat_existing(path)?), sidecars()),
        };
        Ok(Search::of_file(path, Ok((file?, Membership::Data)), sidecars))
    }

    fn folder(&self, folder: &Location, glob: Option<&Glob>) -> io::Result<Search> {
        let start = folder.join("x").as_bytes().len() - 1;
        let may_match = |location: &Location| {
            glob.is_none_or(|glob| glob.may_lead_to_match(location.as_bytes().get(start..).unwrap_or_default()))
        };
        let enters = |location: &Location| match location.name() {
            SIDECAR_FOLDER => self.index_dir.is_none(),
            // A log marks its table even where a glob passes it by.
            name => !Membership::is_machinery(name) && (may_match(location) || name == b"metadata"),
        };
        let mirror = || self.index_dir.map(|index_dir| Sidecars::in_mirror(self.store, folder, index_dir));
        let overlaps = self.index_dir.is_some_and(Location::is_remote);
        let (walked, mirror) =
            both(overlaps, || self.store.walk(folder, &enters, &|| self.sites.indexed_files(folder)), mirror);

        let mut search = Search {
            kind: if glob.is_some() { RootKind::Glob } else { RootKind::Folder },
            folder: Some(folder.clone()),
            candidates: Vec::new(),
            sidecars: mirror.unwrap_or_default(),
            managed_by: None,
        };
        for found in walked? {
            let relative = found.location().as_bytes().get(start..).unwrap_or_default();
            let membership = glob.map_or_else(|| Some(Membership::of(relative)), |glob| glob.membership(relative));
            if membership != Some(Membership::Data)
                && let Some((format, table)) = TableFormat::marked_by(relative)
                && (table.is_empty() || may_match(&folder.join(&table[..table.len() - 1])))
            {
                search.managed_by.get_or_insert_with(|| (format, folder.join(table)));
            }
            let is_sidecar = membership == Some(Membership::Machinery)
                && relative.rsplit(|&byte| byte == b'/').take(2).any(|name| name == SIDECAR_FOLDER);
            match (membership, found) {
                (_, found) if is_sidecar => search.sidecars.add(self.store, found),
                (Some(Membership::Machinery), _) => {}
                (Some(membership), Found::File(file)) => search.candidates.push(Ok((file, membership))),
                (Some(Membership::Hidden | Membership::HiddenIfParquet), _) => {}
                (_, Found::Failed(location, error)) if may_match(&location) => {
                    search.candidates.push(Err((location, error)))
                }
                _ => {}
            }
        }
        Ok(search)
    }
}

impl Search {
    fn of_file(path: &Location, file: Candidate, sidecars: Sidecars) -> Self {
        let folder = path.parent().filter(|_| file.is_ok());
        Self { kind: RootKind::File, folder, candidates: vec![file], sidecars, managed_by: None }
    }
}
