//! Refreshes files' own indexes.

use std::collections::BTreeMap;
use std::io;

use rayon::prelude::*;

use super::columns::{self, Request};
use super::report::{Findings, IndexReport, describe};
use super::segment::{Segment, Unwritten, cannot_write};
use crate::ErrorKind;
use crate::host::store::{Expect, Location, Object, Store};
use crate::host::workers::Progress;
use crate::host::{DataFile, Failure, Table};
use crate::index::{self, Index, ListedFile, SIDECAR_SOURCE, Task, WantedColumn};
use crate::stored::HEAD_BYTES;

/// Each lock is an open file.
const FOLDERS_AT_A_TIME: usize = 64;
/// Where there are no locks, a run starts again if another replaced the sidecar first.
const ATTEMPTS: usize = 10;
/// A sidecar of up to this size is checked for damage even if it is current.
const CHECKED_BYTES: u64 = 16 << 20;

pub(super) fn refresh(
    table: &Table,
    files: &[&DataFile],
    request: &Request,
    findings: &Findings,
) -> Result<Vec<IndexReport>, Failure> {
    let (store, mut reports) = (table.store(), Vec::new());
    // Every run locks folders in this order, so none waits for one that waits for it.
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for (place, &file) in files.iter().enumerate() {
        match table.sidecar_location(file) {
            Ok(_) if file.sidecar.is_none() && !request.adds_columns() => {
                reports.push((place, IndexReport { subject: file.to_string(), is_sidecar: true, ..<_>::default() }));
            }
            Ok(location) => {
                let folder = location.parent().unwrap_or_else(|| location.clone());
                folders.entry(identity(&folder)).or_default().push((place, Sidecar { file, folder, location }));
            }
            Err(error) => findings.problem(file, error),
        }
    }

    let progress = Progress::new(store, "indexing", files.iter().map(|file| file.object.size).sum());
    let key_bytes = index::SPILL_BYTES / files.len().clamp(1, rayon::current_num_threads()) as u64;
    let run = Run { table, request, findings, progress: &progress, key_bytes };
    for folders in folders.into_values().collect::<Vec<_>>().chunks(FOLDERS_AT_A_TIME) {
        let (mut locks, mut due) = (Vec::new(), Vec::new());
        for sidecars in folders {
            let first = &sidecars[0].1;
            match store.lock(&first.folder, &store.access([&first.file.object], &first.location)) {
                Ok(lock) => (locks.push(lock), due.extend(sidecars)).0,
                Err(error) => {
                    sidecars
                        .iter()
                        .for_each(|(_, one)| findings.problem(one.file, cannot_write(&one.location, &error)));
                }
            }
        }
        reports.par_extend(due.par_iter().with_max_len(1).filter_map(|(place, sidecar)| {
            store.check_cancelled().ok()?;
            Some((*place, run.refresh(sidecar).map_err(|why| findings.problem(sidecar.file, why)).ok()??))
        }));
        store.check_cancelled()?;
    }
    reports.sort_by_key(|&(place, _)| place);
    Ok(reports.into_iter().map(|(_, report)| report).collect())
}

/// The same for every name of one folder, which a run must not lock twice.
fn identity(folder: &Location) -> Vec<u8> {
    let absolute = folder.absolute();
    let real = absolute.as_local().and_then(|path| {
        path.ancestors().find_map(|above| Some((above.canonicalize().ok()?, path.strip_prefix(above).ok()?)))
    });
    match real {
        Some((above, rest)) => above
            .components()
            .chain(rest.components())
            .collect::<std::path::PathBuf>()
            .into_os_string()
            .into_encoded_bytes(),
        None => absolute.as_bytes().to_vec(),
    }
}

struct Sidecar<'a> {
    file: &'a DataFile,
    folder: Location,
    location: Location,
}

/// What stands where a sidecar goes.
#[derive(Default)]
struct Earlier {
    object: Option<Object>,
    /// Its directory, unless it is damaged.
    index: Option<Index>,
    columns: Vec<WantedColumn>,
}

struct Run<'a> {
    table: &'a Table,
    request: &'a Request,
    findings: &'a Findings,
    progress: &'a Progress<'a>,
    key_bytes: u64,
}

impl Run<'_> {
    /// `None` if the file could not be read, which has been reported.
    fn refresh(&self, sidecar: &Sidecar<'_>) -> Result<Option<IndexReport>, String> {
        let (store, mut is_damaged) = (self.table.store(), false);
        for _ in 0..ATTEMPTS {
            let earlier = self.read_earlier(sidecar, is_damaged)?;
            match self.attempt(sidecar, &earlier) {
                Ok(report) => return Ok(report),
                Err(_) if earlier.object.as_ref().is_some_and(|old| store.check_unchanged(old).is_err()) => {}
                Err(Unwritten::Unstored(error)) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(Unwritten::Unstored(error)) => return Err(cannot_write(&sidecar.location, &error)),
                Err(Unwritten::Refused(error)) if error.kind() == ErrorKind::Corrupt && earlier.index.is_some() => {
                    self.findings.warning(sidecar.file, format_args!("the sidecar is rebuilt: {error}"));
                    is_damaged = true;
                }
                Err(Unwritten::Refused(error)) => return Err(error.to_string()),
            }
        }
        Err(format!("other runs keep replacing {}", sidecar.location))
    }

    /// It is read again, since another run may have had its turn since the listing.
    fn read_earlier(&self, Sidecar { file, location, .. }: &Sidecar<'_>, is_damaged: bool) -> Result<Earlier, String> {
        let (store, options) = (self.table.store(), location.read_options());
        let unreadable = |error: &dyn std::fmt::Display| format!("cannot read {location}: {error}");
        let Some(object) = store.stat(location).map_err(|error| unreadable(&error))? else {
            return Ok(Earlier::default());
        };
        let head = read_head(store, &object).map_err(|error| unreadable(&error))?;
        index::recognize(&head).map_err(|error| format!("{location} is left as it is: {error}"))?;

        let directory = match store.run(Index::directory_decoder(object.size, &options), &object) {
            Ok(directory) => directory,
            Err(error) if error.kind() == ErrorKind::ReadFailed => return Err(unreadable(&error)),
            Err(error) if error.kind() != ErrorKind::Corrupt => {
                return Err(format!("{location} is left as it is: {error}"));
            }
            Err(error) if !self.request.adds_columns() => {
                return Err(format!("name the columns to index again: {error}"));
            }
            Err(error) => {
                self.findings
                    .warning(file, format_args!("the sidecar is replaced, and its columns are not kept: {error}"));
                return Ok(Earlier { object: Some(object), ..Earlier::default() });
            }
        };
        let is_checked = !is_damaged && !location.is_remote() && object.size <= CHECKED_BYTES;
        let damage = is_checked.then(|| store.run(Index::decoder(object.size, &options), &object).err()).flatten();
        damage.iter().for_each(|error| self.findings.warning(file, format_args!("the sidecar is rebuilt: {error}")));
        let (columns, is_sound) = (directory.wanted_columns(), !is_damaged && damage.is_none());
        Ok(Earlier { object: Some(object), index: is_sound.then_some(directory), columns })
    }

    fn attempt(&self, sidecar: &Sidecar<'_>, earlier: &Earlier) -> Result<Option<IndexReport>, Unwritten> {
        let (Sidecar { file, folder, location }, store) = (sidecar, self.table.store());
        let inherited = if earlier.index.is_some() { Vec::new() } else { earlier.columns.clone() };
        let changes = self.request.changes(&earlier.columns, inherited);
        let (subject, access) = (file.to_string(), store.access([&file.object], location));
        let report = IndexReport { subject, location: location.to_string(), is_sidecar: true, ..<_>::default() };
        let listed = ListedFile { name: Vec::new(), size: file.object.size, tags: file.object.tags() };

        let kept = earlier.columns.iter().filter(|column| !changes.drop.contains(&column.path));
        let mut columns: Vec<_> = kept.chain(&changes.add).cloned().collect();
        columns::tidy(&mut columns);
        if columns.is_empty() {
            earlier.object.iter().try_for_each(|old| store.delete(&old.location))?;
            return Ok(Some(IndexReport { is_changed: earlier.object.is_some(), ..report }));
        }
        let Some(task) = Task::for_sidecar(listed, earlier.index.as_ref(), &changes)? else {
            drop(self.progress.share(file.object.size));
            let Some(old) = &earlier.object else { return Ok(Some(report)) };
            store.restrict(location, &access)?;
            return Ok(Some(IndexReport { columns: describe(&earlier.columns), files: 1, bytes: old.size, ..report }));
        };
        let mut segment = Segment::new(self.table, &task, folder)?;
        let added = segment.add_files(&[file], self.key_bytes, self.findings, self.progress)?;
        if added.is_empty() {
            store.restrict(location, &access)?;
            return Ok(None);
        }
        let inputs: Vec<_> = earlier.object.iter().map(|old| (SIDECAR_SOURCE, old.clone())).collect();
        let mut draft =
            store.create(location, &access, earlier.object.clone().map_or(Expect::Absent, Expect::Version))?;
        let (_, bytes) = segment.write(&inputs, &mut draft)?;
        draft.commit()?;
        let (files_read, files_bound_again) = (added.read, added.bound_again);
        let columns = describe(&columns);
        Ok(Some(IndexReport { columns, files: 1, files_read, files_bound_again, bytes, is_changed: true, ..report }))
    }
}

fn read_head(store: &Store, object: &Object) -> io::Result<crate::Bytes> {
    store.open(object)?.read(0..object.size.min(HEAD_BYTES as u64))
}
