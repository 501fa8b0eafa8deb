//! Pruning all the files of a dataset, and its answers.

use std::mem::MaybeUninit;

use super::files::{dataset_of, pqskip_dataset};
use crate::Result;
use crate::dataset::SidecarCheck;
use crate::ffi::boundary::{answer, create, free, item, pqskip_error, pqskip_status, required};
use crate::ffi::predicate::expression::pqskip_predicate;
use crate::ffi::prune::verdicts::pqskip_verdicts;
use crate::ffi::push::decoder::pqskip_decoder;
use crate::ffi::push::read_options::{pqskip_read_options, read_options};
use crate::prune::Verdicts;

/// The answers for each file of a dataset. Threads may share it.
pub struct pqskip_dataset_verdicts(Vec<Result<Verdicts>>);

fn answer_for(verdicts: Option<&pqskip_dataset_verdicts>, file: usize) -> Result<&Result<Verdicts>> {
    item(&required(verdicts, "verdicts")?.0, file, "file")
}

/// Makes a decoder that tells which row groups of each file cannot match `predicate`. The files are pruned side by
/// side, so they share their rounds. `ignore_tags` is as in `pqskip_decoder_for_indexed_prune`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_for_dataset_prune(
    dataset: Option<&pqskip_dataset>,
    predicate: Option<&pqskip_predicate>,
    ignore_tags: i32,
    options: Option<&pqskip_read_options>,
    out: Option<&mut MaybeUninit<*mut pqskip_decoder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        let (dataset, predicate) = (dataset_of(dataset)?, &required(predicate, "predicate")?.0);
        let sidecars = if ignore_tags == 0 { SidecarCheck::WithTags } else { SidecarCheck::IgnoringTags };
        Ok(pqskip_decoder::new(dataset.prune_decoder(predicate, sidecars, &read_options(options))))
    })
}

/// Takes the result of the decoder of a dataset's prune.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_take_dataset_verdicts(
    decoder: Option<&mut pqskip_decoder>,
    out: Option<&mut MaybeUninit<*mut pqskip_dataset_verdicts>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || pqskip_decoder::take(decoder, "a dataset's verdicts").map(pqskip_dataset_verdicts))
}

/// How many files the dataset has.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_verdicts_file_count(
    verdicts: Option<&pqskip_dataset_verdicts>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(verdicts, "verdicts")?.0.len()))
}

/// Whether a file has to be opened: because one of its row groups is kept, or because it is unreadable.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_verdicts_keeps_file(
    verdicts: Option<&pqskip_dataset_verdicts>,
    file: usize,
    keep: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(keep, 1, error, || {
        Ok(answer_for(verdicts, file)?.as_ref().map_or(true, |verdicts| verdicts.kept().next().is_some()).into())
    })
}

/// A copy of one file's verdicts. For an unreadable file, which has to be kept whole, it fails with that file's error.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_verdicts_file(
    verdicts: Option<&pqskip_dataset_verdicts>,
    file: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_verdicts>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || answer_for(verdicts, file)?.clone().map(pqskip_verdicts::new))
}

/// Frees a dataset's verdicts.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_verdicts_free(verdicts: Option<Box<pqskip_dataset_verdicts>>) {
    free(verdicts);
}
