//! Pruning one file, and its answers.

use std::mem::MaybeUninit;
use std::sync::OnceLock;

use super::reason::{PQSKIP_REASON_MAY_MATCH, pqskip_reason, reason_code};
use super::rows::{answer_rows, pqskip_row_range, row_ranges};
use crate::Result;
use crate::error::{ensure, error};
use crate::ffi::boundary::{
    OutArray, answer, call, create, free, pqskip_error, pqskip_slice, pqskip_status, required, set,
};
use crate::ffi::footer::file::{footer_of, pqskip_footer};
use crate::ffi::index::file_tags::{pqskip_file_tags, tags_to_check};
use crate::ffi::predicate::expression::pqskip_predicate;
use crate::ffi::push::decoder::pqskip_decoder;
use crate::ffi::push::read_options::{pqskip_read_options, read_options};
use crate::index::Sidecar;
use crate::prune::{self, Verdict, Verdicts};

/// The answers for one file: whether each row group is kept, and why. Threads may share it.
pub struct pqskip_verdicts(Verdicts, OnceLock<RowLists>);

/// The kept rows as C has them, made when they are first asked for.
struct RowLists {
    of_file: Vec<pqskip_row_range>,
    by_row_group: Vec<Vec<pqskip_row_range>>,
}

impl pqskip_verdicts {
    pub(crate) fn new(verdicts: Verdicts) -> Self {
        Self(verdicts, OnceLock::new())
    }

    fn rows(&self) -> &RowLists {
        self.1.get_or_init(|| RowLists {
            of_file: row_ranges(&self.0.rows()).collect(),
            by_row_group: self.0.row_groups().iter().map(|verdict| row_ranges(verdict.rows()).collect()).collect(),
        })
    }
}

fn prune_decoder(
    footer: Option<&pqskip_footer>,
    predicate: Option<&pqskip_predicate>,
    sidecar: Option<Sidecar>,
    options: Option<&pqskip_read_options>,
) -> Result<pqskip_decoder> {
    let (footer, predicate) = (footer_of(footer)?, &required(predicate, "predicate")?.0);
    Ok(pqskip_decoder::new(prune::decoder(footer, predicate, sidecar, &read_options(options))))
}

fn verdict(verdicts: Option<&pqskip_verdicts>, row_group: usize) -> Result<&Verdict> {
    let all = required(verdicts, "verdicts")?.0.row_groups();
    all.get(row_group)
        .ok_or_else(|| error!(OutOfRange, "there is no row group {row_group}: the file has {}", all.len()))
}

/// Makes a decoder that tells which row groups of a file, which is source 0, cannot match `predicate`. It uses the
/// statistics, and reads from the file's bloom filters only for the row groups that those leave in doubt.
///
/// Damage and failed reads do not fail it: whatever rested on them is kept, with a warning.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_for_prune(
    footer: Option<&pqskip_footer>,
    predicate: Option<&pqskip_predicate>,
    options: Option<&pqskip_read_options>,
    out: Option<&mut MaybeUninit<*mut pqskip_decoder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || prune_decoder(footer, predicate, None, options))
}

/// The same for a file with a sidecar of `sidecar_size` bytes, which is source 1. A stale, damaged or newer-format
/// sidecar is ignored, with a warning.
///
/// `tags` are those that the Parquet file has now. `ignore_tags` is for data that was copied along with its index: then
/// only the file's size and footer bind the two, and `tags` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_for_indexed_prune(
    footer: Option<&pqskip_footer>,
    predicate: Option<&pqskip_predicate>,
    sidecar_size: u64,
    tags: Option<&pqskip_file_tags>,
    ignore_tags: i32,
    options: Option<&pqskip_read_options>,
    out: Option<&mut MaybeUninit<*mut pqskip_decoder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        let sidecar = Sidecar { size: sidecar_size, file_tags: tags_to_check(tags, ignore_tags)?.cloned() };
        prune_decoder(footer, predicate, Some(sidecar), options)
    })
}

/// Takes the result of a prune's decoder.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_take_verdicts(
    decoder: Option<&mut pqskip_decoder>,
    out: Option<&mut MaybeUninit<*mut pqskip_verdicts>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || pqskip_decoder::take(decoder, "a file's verdicts").map(pqskip_verdicts::new))
}

/// How many row groups the file has.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_verdicts_row_group_count(
    verdicts: Option<&pqskip_verdicts>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(verdicts, "verdicts")?.0.row_groups().len()))
}

/// Whether a row group has to be read. For the NULL that a failed prune leaves, this fails too, and says 1.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_verdicts_keeps(
    verdicts: Option<&pqskip_verdicts>,
    row_group: usize,
    keep: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(keep, 1, error, || Ok(verdict(verdicts, row_group)?.keeps().into()))
}

/// The same for all row groups, in a bitmap of `length` bytes. Every bit is set but those of the skipped row groups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_verdicts_fill_bitmap(
    verdicts: Option<&pqskip_verdicts>,
    bitmap: *mut u8,
    length: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        // SAFETY: the header's conventions.
        let bitmap = unsafe { OutArray::new(bitmap, length, "bitmap") }?.filled(0xff);
        let all = required(verdicts, "verdicts")?.0.row_groups();
        ensure!(all.len().div_ceil(8) <= length, OutOfRange, "{length} bytes cannot hold {} bits", all.len());
        for (index, verdict) in all.iter().enumerate() {
            bitmap[index / 8] ^= u8::from(!verdict.keeps()) << (index % 8);
        }
        Ok(())
    })
}

/// Why a row group is skipped or kept. For some reasons, `detail` says what stood in the way and what would help; it
/// lasts as long as the verdicts, and may quote names from the file. Either output may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_verdicts_reason(
    verdicts: Option<&pqskip_verdicts>,
    row_group: usize,
    mut reason: Option<&mut MaybeUninit<pqskip_reason>>,
    mut detail: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        set(&mut reason, PQSKIP_REASON_MAY_MATCH);
        set(&mut detail, pqskip_slice::EMPTY);
        let verdict = verdict(verdicts, row_group)?;
        set(&mut reason, reason_code(verdict.reason()));
        set(&mut detail, pqskip_slice::of(verdict.detail().unwrap_or("")));
        Ok(())
    })
}

/// How many things a user should hear of: damage, a stale index, a failed read, a literal of the wrong type.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_verdicts_warning_count(
    verdicts: Option<&pqskip_verdicts>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(verdicts, "verdicts")?.0.warnings().len()))
}

/// One of those warnings, which lasts as long as the verdicts.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_verdicts_warning(
    verdicts: Option<&pqskip_verdicts>,
    index: usize,
    out: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, pqskip_slice::EMPTY, error, || {
        let warning = required(verdicts, "verdicts")?.0.warnings().get(index);
        warning.map(pqskip_slice::of).ok_or_else(|| error!(OutOfRange, "there is no warning {index}"))
    })
}

/// The rows of the file that may match, sorted. They last as long as the verdicts. On failure, one range has every row.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_verdicts_rows(
    verdicts: Option<&pqskip_verdicts>,
    ranges: Option<&mut MaybeUninit<*const pqskip_row_range>>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer_rows(ranges, count, error, || Ok(&required(verdicts, "verdicts")?.rows().of_file))
}

/// The same for one row group. They are still counted from the file's first row.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_verdicts_row_group_rows(
    verdicts: Option<&pqskip_verdicts>,
    row_group: usize,
    ranges: Option<&mut MaybeUninit<*const pqskip_row_range>>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer_rows(ranges, count, error, || {
        verdict(verdicts, row_group)?;
        Ok(&required(verdicts, "verdicts")?.rows().by_row_group[row_group])
    })
}

/// 1 if each of a row group's kept rows is sure to match, so that you need not filter them.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_verdicts_every_row_matches(
    verdicts: Option<&pqskip_verdicts>,
    row_group: usize,
    out: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(verdict(verdicts, row_group)?.every_row_matches().into()))
}

/// Frees verdicts.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_verdicts_free(verdicts: Option<Box<pqskip_verdicts>>) {
    free(verdicts);
}
