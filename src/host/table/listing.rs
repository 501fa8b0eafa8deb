//! Joins what the paths name into one list of files.

use std::collections::HashSet;
use std::sync::Arc;

use super::file::{DataFile, Unlisted};
use super::search::{Candidate, RootKind, Search, Searcher};
use super::site::IndexSite;
use crate::dataset::{Membership, TableFormat, starts_as_parquet};
use crate::host::Failure;
use crate::host::store::{Location, Object, Store, both, side_by_side};
use crate::predicate::Constants;

const MAGIC_BYTES: u64 = 4;
/// The warning names this many hidden files, and counts the rest.
const MAX_HIDDEN_NAMED: usize = 5;

/// One of the paths that a table was opened with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Root {
    /// The path.
    pub location: Location,
    /// What it turned out to be.
    pub kind: RootKind,
    /// The deepest folder that holds all that it names. A file on the web has none, nor has a path that failed.
    pub folder: Option<Location>,
    /// The nearest index that covers that folder, or else where a new one would go. The roots of a table share it.
    pub index: Option<Arc<IndexSite>>,
    pub(super) managed_by: Option<(TableFormat, Location)>,
}

/// The files, each once: in the order of the paths, and by name within a folder.
#[derive(Debug, Default)]
pub(super) struct Listing {
    pub(super) roots: Vec<Root>,
    pub(super) files: Vec<DataFile>,
    pub(super) unlisted: Vec<Unlisted>,
    pub(super) hidden: Vec<Location>,
    pub(super) sites: Vec<Arc<IndexSite>>,
}

impl Listing {
    /// It is a failure if there is nothing to list, since an empty answer would read as "no row matches".
    ///
    /// Leaves out `own`, a file of ours that may lie among the data.
    pub(super) fn of(paths: &[Location], searcher: &Searcher<'_>, own: Option<&Object>) -> Result<Self, Failure> {
        let sites = &searcher.sites;
        let is_remote = paths.iter().chain(searcher.index_dir).any(Location::is_remote);
        let search = |path: &Location| {
            let search = match is_remote || paths.len() == 1 {
                true => both(true, || sites.prefetch(path), || searcher.search(path)).1?,
                false => searcher.search(path)?,
            };
            Ok((search.folder.as_ref().and_then(|folder| sites.find(folder).ok()), search))
        };
        let searches: Vec<Result<_, Failure>> =
            if is_remote { side_by_side(paths, search) } else { paths.iter().map(search).collect() };
        searcher.store.check_cancelled()?;

        let mut listing = Self::default();
        for (path, search) in paths.iter().zip(searches) {
            let (index, search) = search?;
            listing.add(path, search, index, searcher, own);
        }
        searcher.store.check_cancelled()?;
        if paths.len() > 1 {
            listing.drop_repeats();
        }
        listing.warn_of_hidden(searcher.store);
        if listing.files.is_empty() && listing.unlisted.is_empty() {
            let paths: Vec<_> = paths.iter().map(Location::to_string).collect();
            return Err(Failure::failed(format_args!("there are no files in {} that are Parquet", paths.join(", "))));
        }
        Ok(listing)
    }

    fn add(
        &mut self,
        path: &Location,
        search: Search,
        index: Option<Arc<IndexSite>>,
        searcher: &Searcher<'_>,
        own: Option<&Object>,
    ) {
        let Search { kind, folder, mut candidates, mut sidecars, managed_by } = search;
        candidates.retain(|file| !matches!((file, own), (Ok((file, _)), Some(own)) if file.is_same_file(own)));

        let root = self.roots.len();
        // Making each file's path absolute by itself would be a tenth of the listing's time.
        let walked = folder.as_ref().filter(|_| kind != RootKind::File);
        let walked = walked.map(|folder| (folder.absolute(), folder.join("x").as_bytes().len() - 1));
        let absolute_of = |file: &Object| match &walked {
            Some((folder, start)) => folder.join(&file.location.as_bytes()[*start..]),
            None => file.location.absolute(),
        };
        let is_indexed = |file: &Object| {
            let (absolute, site) = (absolute_of(file), index.as_ref());
            let found = site.and_then(|site| site.index().zip(site.name_at(&absolute)));
            found.is_some_and(|(index, name)| index.file(name, file.size, Some(&file.tags())).is_ok())
        };
        look_inside(searcher.store, &mut candidates, is_indexed);

        for candidate in candidates {
            match candidate {
                Ok((object, Membership::Data)) => {
                    let absolute = absolute_of(&object);
                    let sidecar = sidecars.take(&object.location, searcher.index_dir);
                    let neighbour = self.files.last().filter(|last| folder_of(&last.object) == folder_of(&object));
                    let constants = neighbour
                        .map_or_else(|| Constants::from_path(folder_of(&object)), |last| last.constants.clone());
                    self.files.push(DataFile { object, absolute, root, constants, sidecar });
                }
                Ok((object, Membership::Hidden)) => self.hidden.push(object.location),
                Ok(_) => {}
                Err((location, error)) => {
                    self.unlisted.push(Unlisted { location, reason: error.to_string(), root, place: self.files.len() });
                }
            }
        }
        let is_new = |site: &Arc<IndexSite>| !self.sites.iter().rev().any(|known| Arc::ptr_eq(known, site));
        self.sites.extend(index.clone().filter(is_new));
        self.roots.push(Root { location: path.clone(), kind, folder, index, managed_by });
    }

    /// Another path can name a file again, or name one that is hidden.
    fn drop_repeats(&mut self) {
        let mut seen = HashSet::new();
        let is_first: Vec<_> = self.files.iter().map(|file| seen.insert(file.absolute.clone())).collect();
        for unlisted in &mut self.unlisted {
            unlisted.place = is_first[..unlisted.place].iter().filter(|&&is_first| is_first).count();
        }
        let mut is_first = is_first.into_iter();
        self.files.retain(|_| is_first.next() == Some(true));
        self.hidden.retain(|location| seen.insert(location.absolute()));
    }

    fn warn_of_hidden(&self, store: &Store) {
        let mut names: Vec<_> = self.hidden.iter().take(MAX_HIDDEN_NAMED).map(Location::to_string).collect();
        if let more @ 1.. = self.hidden.len() - names.len() {
            names.push(format!("and {more} more"));
        }
        if !names.is_empty() {
            store.observer().warning(&format!(
                "hidden Parquet files are left out, though some engines read them: {}. Name them, or give a glob, to take them in",
                names.join(", ")
            ));
        }
    }
}

/// A file's path up to and with its last `/`.
fn folder_of(file: &Object) -> &[u8] {
    let path = file.location.as_bytes();
    &path[..memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1)]
}

/// Settles each membership that depends on whether the file is Parquet, which one that is indexed is.
fn look_inside(store: &Store, candidates: &mut [Candidate], is_indexed: impl Fn(&Object) -> bool) {
    let is_in_doubt = |(file, membership): &&mut (Object, Membership)| {
        matches!(membership, Membership::DataIfParquet | Membership::HiddenIfParquet) && file.size >= MAGIC_BYTES
    };
    let (indexed, doubtful): (Vec<_>, Vec<_>) =
        candidates.iter_mut().flatten().filter(is_in_doubt).partition(|(file, _)| is_indexed(file));
    let peek =
        |(file, _): &&mut (Object, Membership)| store.peek(file, MAGIC_BYTES).map(|head| starts_as_parquet(&head));
    let is_remote = doubtful.first().is_some_and(|(file, _)| file.location.is_remote());
    let answers = if is_remote { side_by_side(&doubtful, peek) } else { doubtful.iter().map(peek).collect() };
    for ((_, membership), is_parquet) in
        doubtful.into_iter().zip(answers).chain(indexed.into_iter().map(|file| (file, Ok(true))))
    {
        match (*membership, is_parquet) {
            // One that cannot be read may be data, and is reported with the data.
            (Membership::DataIfParquet, Ok(true) | Err(_)) => *membership = Membership::Data,
            (Membership::HiddenIfParquet, Ok(true)) => *membership = Membership::Hidden,
            _ => {}
        }
    }
}
