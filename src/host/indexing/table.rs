//! Refreshes the index of a table.
//!
//! Segments are written first and never change. Replacing the manifest makes them count, and only then are the ones
//! that they replace deleted. So a run may stop at any point, and a query always sees a whole index or none.

use std::collections::{HashMap, HashSet};
use std::io;
use std::time::SystemTime;

use super::columns::{self, Request};
use super::report::{Findings, IndexReport, describe};
use super::segment::{Segment, Unwritten, cannot_write};
use super::target::Target;
use crate::host::store::{Access, Expect, Location, Lock, Object, Store};
use crate::host::workers::Progress;
use crate::host::{DataFile, Failure, Table};
use crate::index::{self, ListedFile, MANIFEST_NAME, Refresh, TableIndex, Task};
use crate::{Bytes, ErrorKind};

/// Where there are no locks, a run starts again each time that another replaces the manifest first.
const ATTEMPTS: usize = 20;
/// A local index of up to this size is checked for damage on every refresh.
const CHECKED_BYTES: u64 = 1 << 30;

/// `None` if the index could not be brought up to date, which has been reported.
pub(super) fn refresh(
    table: &Table,
    target: &Target<'_>,
    request: &Request,
    findings: &Findings,
) -> Result<Option<IndexReport>, Failure> {
    let report =
        IndexReport { subject: target.subject.clone(), location: target.site.folder.to_string(), ..<_>::default() };
    let files: Vec<_> = target.files.iter().map(|&(_, file)| file).collect();
    if target.site.manifest.is_none() && !request.adds_columns() && files.iter().all(|file| file.sidecar.is_none()) {
        return Ok(Some(report));
    }
    let (store, location) = (table.store(), target.site.manifest_location());
    let access = store.access(files.iter().map(|file| &file.object), &location).no_wider_than(&location);
    let upkeep = Upkeep { table, store, target, files, request, findings, location, access };
    let outcome = upkeep.run(report);
    store.check_cancelled()?;
    Ok(outcome.map_err(|why| findings.problem(&target.subject, why)).ok())
}

/// One version of the manifest.
struct Manifest {
    object: Object,
    bytes: Bytes,
}

/// Why an attempt ended early.
enum Stop {
    /// Another run replaced the manifest.
    Overtaken,
    Failed(String),
}

impl From<crate::Error> for Stop {
    fn from(error: crate::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

struct Upkeep<'a> {
    table: &'a Table,
    store: &'a Store,
    target: &'a Target<'a>,
    files: Vec<&'a DataFile>,
    request: &'a Request,
    findings: &'a Findings,
    /// The manifest's.
    location: Location,
    access: Access,
}

/// What an attempt has come to so far.
struct Attempt {
    refresh: Refresh,
    manifest: Option<Manifest>,
    /// The segments that it wrote, and that no manifest of its own has named yet.
    unnamed: Vec<String>,
    report: IndexReport,
}

impl Upkeep<'_> {
    fn run(&self, mut report: IndexReport) -> Result<IndexReport, String> {
        let folder = &self.target.site.folder;
        let lock = self.store.lock(folder, &self.access).map_err(|error| cannot_write(folder, &error))?;
        for _ in 0..ATTEMPTS {
            let outcome = self.plan(report.clone(), &lock).and_then(|mut attempt| {
                let outcome = self.carry_out(&mut attempt);
                self.withdraw(&attempt.unnamed);
                report = attempt.report;
                outcome
            });
            match outcome {
                Ok(()) => return Ok(report),
                Err(Stop::Failed(why)) => return Err(why),
                Err(Stop::Overtaken) => {}
            }
        }
        Err(format!("other runs keep replacing {}", self.location))
    }

    fn read_manifest(&self) -> Result<Option<Manifest>, Stop> {
        let found = self.store.get(&self.location, index::MAX_MANIFEST_BYTES);
        let found = found.map_err(|error| Stop::Failed(format!("cannot read {}: {error}", self.location)))?;
        Ok(found.map(|(object, bytes)| Manifest { object, bytes }))
    }

    fn read_again(&self, bytes: &[u8]) -> Result<Manifest, Stop> {
        self.read_manifest()?.filter(|manifest| manifest.bytes == bytes).ok_or(Stop::Overtaken)
    }

    /// `None` if it is ours and damaged, and the caller named columns to start again with.
    fn open(&self, manifest: &Manifest) -> Result<Option<TableIndex>, Stop> {
        let left = |error| Stop::Failed(format!("{} is left as it is: {error}", self.location));
        index::recognize(&manifest.bytes).map_err(left)?;
        match TableIndex::open(&manifest.bytes) {
            Ok(index) => Ok(Some(index)),
            Err(error) if error.kind() != ErrorKind::Corrupt => Err(left(error)),
            Err(error) if !self.request.adds_columns() => {
                Err(Stop::Failed(format!("name the columns to index again: {error}")))
            }
            Err(error) => {
                let message = format_args!("the index is replaced, and its columns are not kept: {error}");
                self.findings.warning(&self.target.subject, message);
                Ok(None)
            }
        }
    }

    fn plan(&self, report: IndexReport, lock: &Lock) -> Result<Attempt, Stop> {
        let manifest = self.read_manifest()?;
        let index = manifest.as_ref().map(|manifest| self.open(manifest)).transpose()?.flatten();
        let remembered: Vec<_> = index.iter().flat_map(TableIndex::columns).map(|found| found.column).collect();
        let inherited = if index.is_some() { Vec::new() } else { columns::of_sidecars(self.table, &self.files) };
        if !inherited.is_empty() {
            let message = "the table's index takes over the columns of its files' sidecars, which can then be deleted";
            self.findings.warning(&self.target.subject, message);
        }
        let listed = |&(name, file): &(&[u8], &DataFile)| ListedFile {
            name: name.into(),
            size: file.object.size,
            tags: file.object.tags(),
        };
        let listing = self.target.files.iter().map(listed).collect();
        let mut refresh = Refresh::new(index.as_ref(), listing, &self.request.changes(&remembered, inherited))?;
        self.target.listed_prefixes.iter().for_each(|prefix| refresh.forget_unlisted(prefix));

        let stored = self.store.list(&self.target.site.folder);
        let stored =
            stored.map_err(|error| Stop::Failed(format!("cannot list {}: {error}", self.target.site.folder)))?;
        let damaged =
            index.as_ref().zip(manifest.as_ref()).map(|(index, manifest)| self.damaged(index, manifest, &stored));
        let damaged = damaged.transpose()?.unwrap_or_default();
        let named: HashSet<_> = index.iter().flat_map(TableIndex::segments).map(|segment| segment.name).collect();
        let mut sound = Vec::new();
        for object in &stored {
            let Ok(name) = str::from_utf8(object.location.name()) else { continue };
            let age = SystemTime::now().duration_since(object.modified()).unwrap_or_default();
            if refresh.is_orphan(name, age, lock.is_held()) {
                self.delete(name);
            } else if named.contains(name) || name == MANIFEST_NAME {
                // The data may have become less readable since these were written.
                self.store
                    .restrict(&object.location, &self.access)
                    .map_err(|error| self.unwritten(&object.location, &error))?;
                sound.extend((!damaged.contains(name)).then(|| (name.to_owned(), object.size)));
            }
        }
        refresh.check_folder(&sound);
        // Restricting a local manifest gives it a new version, which the next write must expect.
        let manifest = match manifest {
            Some(read) if !self.location.is_remote() => Some(self.read_again(&read.bytes)?),
            manifest => manifest,
        };
        Ok(Attempt { refresh, manifest, unnamed: Vec::new(), report })
    }

    /// The names of the damaged segments. A large or remote index is read only if a segment is newer than it can be.
    fn damaged(&self, index: &TableIndex, manifest: &Manifest, stored: &[Object]) -> Result<HashSet<String>, Stop> {
        let segments = index.segments();
        let is_cheap =
            !self.location.is_remote() && segments.iter().map(|segment| segment.size).sum::<u64>() <= CHECKED_BYTES;
        let is_named =
            |object: &Object| segments.iter().any(|segment| segment.name.as_bytes() == object.location.name());
        if !is_cheap && !stored.iter().any(|object| object.modified() > manifest.object.modified() && is_named(object))
        {
            return Ok(HashSet::new());
        }
        let inputs: HashMap<_, _> = self.objects(segments).into_iter().collect();
        let mut damaged = HashSet::new();
        for (segment, error) in
            self.store.run_over(index.damage_decoder(&self.table.read_options()), |source| inputs.get(&source))?
        {
            if error.kind() == ErrorKind::Corrupt {
                self.findings
                    .warning(self.target.site.folder.join(&segment.name), format_args!("it is rebuilt: {error}"));
                damaged.insert(segment.name);
            }
        }
        Ok(damaged)
    }

    fn carry_out(&self, attempt: &mut Attempt) -> Result<(), Stop> {
        let files: HashMap<_, _> = self.target.files.iter().copied().collect();
        loop {
            let tasks = attempt.refresh.next_tasks()?;
            if tasks.is_empty() {
                break;
            }
            let to_read = tasks.iter().flat_map(Task::files).map(|file| file.size).sum();
            let to_merge = tasks.iter().flat_map(Task::inputs).map(|segment| segment.size).sum();
            let (doing, total) = if to_read > 0 { ("indexing", to_read) } else { ("merging", to_merge) };
            let progress = Progress::new(self.store, doing, total);
            // One at a time, for the memory's sake. Each is published, so a run that is killed keeps what it did.
            for task in &tasks {
                let _merged =
                    (to_read == 0).then(|| progress.share(task.inputs().iter().map(|segment| segment.size).sum()));
                let files: Vec<_> = task.files().iter().map(|file| files[&file.name[..]]).collect();
                self.run_task(task, &files, attempt, &progress)?;
                self.publish(attempt)?;
            }
        }
        self.publish(attempt)?;

        let Attempt { refresh, manifest, report, .. } = attempt;
        (report.columns, report.files_forgotten) = (describe(refresh.columns()), refresh.counts().forgotten);
        if let Some(manifest) = manifest {
            let index = TableIndex::open(&manifest.bytes)?;
            report.files = index.file_count();
            report.bytes = index.segments().iter().map(|segment| segment.size).sum::<u64>() + manifest.object.size;
        }
        // In a bucket a deletion has no condition, so there the manifest stays: another run may be adding a column.
        if let Some(folder) = self.target.site.folder.as_local().filter(|_| report.columns.is_empty()) {
            self.delete(MANIFEST_NAME);
            _ = std::fs::remove_dir(folder);
        }
        Ok(())
    }

    fn run_task(
        &self,
        task: &Task,
        files: &[&DataFile],
        attempt: &mut Attempt,
        progress: &Progress<'_>,
    ) -> Result<(), Stop> {
        let mut segment = Segment::new(self.table, task, &self.target.site.folder)?;
        let location = self.target.site.folder.join(segment.name());
        let outcome = segment.add_files(files, index::SPILL_BYTES, self.findings, progress).and_then(|added| {
            if !files.is_empty() && added.is_empty() {
                return Ok(None);
            }
            let mut draft = self.store.create(&location, &self.access, Expect::Anything)?;
            let (report, _) = segment.write(&self.objects(task.inputs()), &mut draft)?;
            attempt.unnamed.push(segment.name());
            Ok(draft.commit().map(|()| Some((added, report)))?)
        });
        match outcome {
            Ok(None) => Ok(attempt.refresh.fail(task, ErrorKind::ReadFailed)?),
            Ok(Some((added, report))) => {
                attempt.report.files_read += added.read;
                attempt.report.files_bound_again += added.bound_again;
                Ok(attempt.refresh.complete(task, &report)?)
            }
            Err(Unwritten::Unstored(error)) => Err(self.unwritten(&location, &error)),
            // The other run may have deleted an input.
            Err(Unwritten::Refused(_)) if self.is_overtaken(attempt) => Err(Stop::Overtaken),
            Err(Unwritten::Refused(error)) if error.kind() == ErrorKind::Corrupt && !task.inputs().is_empty() => {
                self.findings.warning(&self.target.subject, format_args!("a part of the index is rebuilt: {error}"));
                Ok(attempt.refresh.fail(task, error.kind())?)
            }
            Err(Unwritten::Refused(error)) => Err(error.into()),
        }
    }

    fn is_overtaken(&self, attempt: &Attempt) -> bool {
        attempt.manifest.as_ref().is_some_and(|manifest| self.store.check_unchanged(&manifest.object).is_err())
    }

    /// Replaces the manifest if it has changed, and then deletes what it no longer names.
    fn publish(&self, attempt: &mut Attempt) -> Result<(), Stop> {
        let Some(bytes) = attempt.refresh.manifest()? else { return Ok(()) };
        let expect = attempt.manifest.take().map_or(Expect::Absent, |manifest| Expect::Version(manifest.object));
        self.store.put(&self.location, &bytes, &self.access, expect).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => Stop::Overtaken,
            _ => self.unwritten(&self.location, &error),
        })?;
        attempt.report.is_changed = true;
        attempt.unnamed.clear();
        attempt.refresh.take_retired().iter().for_each(|name| self.delete(name));
        // Only reading it back gives the version that the next write must expect.
        attempt.manifest = Some(self.read_again(&bytes)?);
        Ok(())
    }

    /// Deletes those of a run's own segments that the manifest does not name. A write that seemed to fail may not have.
    fn withdraw(&self, written: &[String]) {
        if written.is_empty() {
            return;
        }
        let Ok(manifest) = self.read_manifest() else { return };
        let Ok(index) = manifest.map(|manifest| TableIndex::open(&manifest.bytes)).transpose() else { return };
        let named: HashSet<_> = index.iter().flat_map(TableIndex::segments).map(|segment| segment.name).collect();
        written.iter().filter(|&name| !named.contains(name)).for_each(|name| self.delete(name));
    }

    /// What cannot be deleted now is only in the way, and a later run tries again.
    fn delete(&self, name: &str) {
        let location = self.target.site.folder.join(name);
        if let Err(error) = self.store.delete(&location) {
            self.findings.warning(location, format_args!("it is no longer needed, and cannot be deleted: {error}"));
        }
    }

    fn objects(&self, segments: Vec<index::SegmentFile>) -> Vec<(u64, Object)> {
        let object =
            |segment: &index::SegmentFile| Object::immutable(self.target.site.folder.join(&segment.name), segment.size);
        segments.iter().map(|segment| (segment.source, object(segment))).collect()
    }

    fn unwritten(&self, location: &Location, error: &io::Error) -> Stop {
        Stop::Failed(cannot_write(location, error))
    }
}
