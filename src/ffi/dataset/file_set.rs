//! Pruning many files, with no read of a footer that is not needed.

use std::mem::MaybeUninit;
use std::ptr;

use super::listing::pqskip_listing;
use crate::dataset::{FileAnswer, FileSet, FileVerdicts, Source};
use crate::error::error;
use crate::ffi::base::buffer::pqskip_buffer;
use crate::ffi::boundary::{
    answer, array, call, create, free, into_handle, pqskip_error, pqskip_slice, pqskip_status, required, set,
};
use crate::ffi::footer::file::pqskip_footer;
use crate::ffi::prune::request::pqskip_request;
use crate::ffi::prune::verdicts::pqskip_verdicts;
use crate::ffi::push::decoder::pqskip_decoder;
use crate::ffi::push::read_options::{pqskip_read_options, read_options};
use crate::{Result, memory};

/// Files to prune, whose footers are read only when they are needed, and then kept. Threads may share it.
///
/// In its decoders, file `i` of the listing is source `2 * i`, and its sidecar is source `2 * i + 1`. The segments of
/// its index are sources from `PQSKIP_FIRST_SEGMENT_SOURCE` on.
pub struct pqskip_file_set(FileSet);

fn set_of(files: Option<&pqskip_file_set>) -> Result<&FileSet> {
    Ok(&required(files, "files")?.0)
}

/// Takes the files of `listing`, and those of their footers that `cache`, the bytes of an earlier
/// `pqskip_file_set_encode_cache` or none, still holds. It reads nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_file_set_new(
    listing: Option<&pqskip_listing>,
    cache: *const u8,
    cache_length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_file_set>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        // SAFETY: the header's conventions.
        let cache = Some(unsafe { array(cache, cache_length, "cache") }?).filter(|cache| !cache.is_empty());
        FileSet::new(memory::copy(&required(listing, "listing")?.0)?, cache).map(pqskip_file_set)
    })
}

/// Makes a decoder that prunes every file. It is ready once for each file, in no fixed order, and then finished.
///
/// Each file goes at its own pace: once its ranges have come, a decode adds its next ones to those that are still
/// unanswered. No footer is read of a file that its constants or the index rule out, and none at all if the request
/// uses only those two. The request's constants apply to every file; a scope, a sidecar or an index in it is refused.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_for_file_set_prune(
    files: Option<&pqskip_file_set>,
    request: Option<&pqskip_request>,
    options: Option<&pqskip_read_options>,
    out: Option<&mut MaybeUninit<*mut pqskip_decoder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        set_of(files)?.prune_decoder(&required(request, "request")?.0, &read_options(options)).map(pqskip_decoder::new)
    })
}

/// Takes one file's answer. `keep` says whether any of it has to be read. `verdicts` say which part; they are NULL
/// where its row groups are not known, and then a kept file is read whole. For an unreadable file it gives `file`, and
/// fails with that file's error. On any other failure, `file` is `SIZE_MAX`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_take_file_verdicts(
    decoder: Option<&mut pqskip_decoder>,
    mut file: Option<&mut MaybeUninit<usize>>,
    mut keep: Option<&mut MaybeUninit<u8>>,
    mut verdicts: Option<&mut MaybeUninit<*mut pqskip_verdicts>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        set(&mut file, usize::MAX);
        set(&mut keep, 1);
        set(&mut verdicts, ptr::null_mut());
        let (file, keep, verdicts) =
            (required(file, "file")?, required(keep, "keep")?, required(verdicts, "verdicts")?);
        let taken: FileVerdicts = pqskip_decoder::take(decoder, "the answer for one of many files")?;
        file.write(taken.file);
        keep.write(taken.answer.keeps().into());
        match taken.answer {
            FileAnswer::Verdicts(known) => _ = verdicts.write(into_handle(pqskip_verdicts::new(known))),
            FileAnswer::Unreadable(cause) => return Err(cause),
            FileAnswer::RuledOut(_) | FileAnswer::Unexamined => {}
        }
        Ok(())
    })
}

/// A file's footer. It fails with the file's own error if that is unreadable, and with `PQSKIP_ERROR_INVALID_STATE` if
/// it has been neither cached nor read.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_file_set_footer(
    files: Option<&pqskip_file_set>,
    file: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_footer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        let footer = set_of(files)?
            .footer(file)
            .ok_or_else(|| error!(InvalidState, "the footer of file {file} is not known"))?;
        footer.cloned().map(pqskip_footer)
    })
}

/// A cache of the footers that are known so far.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_file_set_encode_cache(
    files: Option<&pqskip_file_set>,
    out: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || set_of(files)?.encode_cache().map(pqskip_buffer))
}

/// 1 if the cache that the set was made with holds just what a new one would, so that it need not be written.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_file_set_cache_is_current(
    files: Option<&pqskip_file_set>,
    out: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(set_of(files)?.cache_is_current().into()))
}

/// Why the cache that the set was made with was ignored, or an empty slice. It lasts as long as the set.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_file_set_cache_warning(
    files: Option<&pqskip_file_set>,
    out: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, pqskip_slice::EMPTY, error, || Ok(pqskip_slice::of(set_of(files)?.cache_warning().unwrap_or(""))))
}

/// The file that a source belongs to: the source is that file, its sidecar, or a segment of the index that covers it.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_file_set_source_file(
    files: Option<&pqskip_file_set>,
    source: u64,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, usize::MAX, error, || match set_of(files)?.source(source) {
        Some(Source::File(file) | Source::Sidecar(file) | Source::Segment(file)) => Ok(file),
        None => Err(error!(OutOfRange, "there is no source {source}")),
    })
}

/// Frees a set of files.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_file_set_free(files: Option<Box<pqskip_file_set>>) {
    free(files);
}
