//! What to prune, by which evidence, and in which part of a file.

use std::mem::MaybeUninit;

use super::rows::{pqskip_row_range, row_set};
use crate::Result;
use crate::error::ensure;
use crate::ffi::boundary::{array, call, create, free, pqskip_error, pqskip_status, required};
use crate::ffi::footer::file::{footer_of, pqskip_footer};
use crate::ffi::index::file_tags::{pqskip_file_tags, tags_to_check};
use crate::ffi::index::table::pqskip_indexed_file;
use crate::ffi::predicate::constants::pqskip_constants;
use crate::ffi::predicate::expression::pqskip_predicate;
use crate::ffi::push::decoder::pqskip_decoder;
use crate::ffi::push::read_options::{pqskip_read_options, read_options};
use crate::index::Sidecar;
use crate::prune::{EvidenceKind, Request};

/// A prune, as you ask for it. Threads may share it.
///
/// By default it covers the whole file, with every kind of evidence. A row is in scope if each call that narrows it
/// includes the row. Nothing is read for the others, and a row group with none in scope is skipped.
pub struct pqskip_request(pub(crate) Request);

/// Kinds of evidence: `PQSKIP_EVIDENCE_` constants, joined with |.
pub type pqskip_evidence = u32;
/// Values that the whole file has.
pub const PQSKIP_EVIDENCE_CONSTANTS: pqskip_evidence = 1;
/// pqskip's own index, of the table or in a sidecar.
pub const PQSKIP_EVIDENCE_INDEX: pqskip_evidence = 2;
/// Each chunk's bounds and counts, in the footer.
pub const PQSKIP_EVIDENCE_STATISTICS: pqskip_evidence = 4;
/// The file's own bloom filters.
pub const PQSKIP_EVIDENCE_BLOOM_FILTERS: pqskip_evidence = 8;
/// Each page's bounds and counts.
pub const PQSKIP_EVIDENCE_PAGE_INDEX: pqskip_evidence = 16;

fn evidence_bit(kind: EvidenceKind) -> pqskip_evidence {
    match kind {
        EvidenceKind::Constants => PQSKIP_EVIDENCE_CONSTANTS,
        EvidenceKind::Index => PQSKIP_EVIDENCE_INDEX,
        EvidenceKind::Statistics => PQSKIP_EVIDENCE_STATISTICS,
        EvidenceKind::BloomFilters => PQSKIP_EVIDENCE_BLOOM_FILTERS,
        EvidenceKind::PageIndex => PQSKIP_EVIDENCE_PAGE_INDEX,
    }
}

/// Runs an export that changes a request. If it fails, the request is as it was.
fn change(
    request: Option<&mut pqskip_request>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce(Request) -> Result<Request>,
) -> pqskip_status {
    call(error, || {
        let request = &mut required(request, "request")?.0;
        body(request.clone()).map(|changed| *request = changed)
    })
}

/// Asks which rows may match `predicate`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_request_new(
    predicate: Option<&pqskip_predicate>,
    out: Option<&mut MaybeUninit<*mut pqskip_request>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Ok(pqskip_request(Request::new(&required(predicate, "predicate")?.0))))
}

/// Covers only these row groups. One that the file does not have fails the decoder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_request_set_row_groups(
    request: Option<&mut pqskip_request>,
    row_groups: *const usize,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    change(request, error, |request| {
        // SAFETY: the header's conventions.
        let row_groups = unsafe { array(row_groups, count, "row_groups") }?;
        Ok(request.row_groups(row_groups.iter().copied()))
    })
}

/// Covers only the row groups whose middle byte lies within these bytes, so that splits which tile a file share its row
/// groups out. If your engine shares them out by its own rule, name them instead.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_request_set_split(
    request: Option<&mut pqskip_request>,
    offset: u64,
    length: u64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    change(request, error, |request| Ok(request.split(offset..offset.saturating_add(length))))
}

/// Covers only these rows, such as those that an earlier prune kept. They may come in any order, and overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_request_set_rows(
    request: Option<&mut pqskip_request>,
    ranges: *const pqskip_row_range,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    change(request, error, |request| Ok(request.rows(unsafe { row_set(ranges, count) }?)))
}

/// Uses only these kinds of evidence, so that your engine can leave out what it does itself.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_request_set_evidence(
    request: Option<&mut pqskip_request>,
    kinds: pqskip_evidence,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    change(request, error, |request| {
        let named = EvidenceKind::ALL.iter().copied().filter(|&kind| kinds & evidence_bit(kind) != 0);
        ensure!(
            named.clone().map(evidence_bit).sum::<u32>() == kinds,
            InvalidArgument,
            "{kinds} names an unknown kind of evidence"
        );
        Ok(request.evidence(named))
    })
}

/// Gives the values that every row of the file has.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_request_set_constants(
    request: Option<&mut pqskip_request>,
    constants: Option<&pqskip_constants>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    change(request, error, |request| Ok(request.constants(required(constants, "constants")?.0.clone())))
}

/// Says that the file has a sidecar, which is source 1. The arguments are as in `pqskip_decoder_for_indexed_prune`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_request_set_sidecar(
    request: Option<&mut pqskip_request>,
    sidecar_size: u64,
    tags: Option<&pqskip_file_tags>,
    ignore_tags: i32,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    change(request, error, |request| {
        Ok(request.sidecar(Sidecar { size: sidecar_size, file_tags: tags_to_check(tags, ignore_tags)?.cloned() }))
    })
}

/// Binds each sidecar to its file by size and footer alone, for data that was copied along with its sidecars.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_request_ignore_tags(
    request: Option<&mut pqskip_request>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    change(request, error, |request| Ok(request.ignoring_tags()))
}

/// Makes a decoder that tells which rows of a file, which is source 0, may match. Its result is verdicts.
///
/// Damage and failed reads do not fail it: whatever rested on them is kept, with a warning.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_for_request(
    request: Option<&pqskip_request>,
    footer: Option<&pqskip_footer>,
    options: Option<&pqskip_read_options>,
    out: Option<&mut MaybeUninit<*mut pqskip_decoder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        Ok(pqskip_decoder::new(required(request, "request")?.0.decoder(footer_of(footer)?, &read_options(options))))
    })
}

/// Gives the file's part of its table's index. The decoder may then ask for ranges of that index's segments.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_request_set_indexed_file(
    request: Option<&mut pqskip_request>,
    file: Option<&pqskip_indexed_file>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    change(request, error, |request| Ok(request.index(required(file, "file")?.0.clone())))
}

/// Frees a request.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_request_free(request: Option<Box<pqskip_request>>) {
    free(request);
}
