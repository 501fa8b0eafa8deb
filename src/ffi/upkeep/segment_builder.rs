//! Running one task.

use std::mem::MaybeUninit;
use std::ptr;

use super::task::{pqskip_task, task_of};
use crate::Result;
use crate::error::ensure;
use crate::ffi::base::buffer::pqskip_buffer;
use crate::ffi::boundary::{
    answer, call, create, free, into_handle, item, pqskip_error, pqskip_slice, pqskip_status, required, set,
};
use crate::ffi::footer::file::{footer_of, pqskip_footer};
use crate::ffi::index::builder::pqskip_index_builder;
use crate::ffi::index::file_tags::pqskip_file_tags;
use crate::ffi::push::decoder::pqskip_decoder;
use crate::ffi::push::read_options::{pqskip_read_options, read_options};
use crate::index::{SPILL_BYTES, SegmentBuilder, Task, Written};

/// How much a segment's builder may well hold before it spills.
pub const PQSKIP_SPILL_BYTES: u64 = 100_663_296;
const _: () = assert!(PQSKIP_SPILL_BYTES == SPILL_BYTES);

/// One attempt at a task. Threads may share it, and so read its files side by side.
///
/// For each of the task's files, get an index builder from `pqskip_decoder_for_segment_file`, feed the chunks of its
/// leaves to read, and close the file. One that you do not close is left to the next refresh. Then store what
/// `pqskip_decoder_for_segment` gives.
pub struct pqskip_segment_builder {
    builder: SegmentBuilder,
    task: Task,
    name: String,
}

fn builder_of(segment: Option<&pqskip_segment_builder>) -> Result<&SegmentBuilder> {
    Ok(&required(segment, "segment")?.builder)
}

/// Starts an attempt at a task.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_segment_builder_new(
    task: Option<&pqskip_task>,
    out: Option<&mut MaybeUninit<*mut pqskip_segment_builder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        let task = task_of(task)?.clone();
        SegmentBuilder::new(&task).map(|builder| pqskip_segment_builder { name: builder.name(), builder, task })
    })
}

/// The name that the segment is to have in its index's folder. Each attempt has its own. It lasts as long as `segment`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_segment_builder_name(
    segment: Option<&pqskip_segment_builder>,
    out: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, pqskip_slice::EMPTY, error, || Ok(pqskip_slice::of(&required(segment, "segment")?.name)))
}

/// Makes a decoder that gives the index builder of one of the task's files, with its columns already added. The file
/// is source 0. It is read only if it may be a copy of one that was indexed, to compare its bytes.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_for_segment_file(
    segment: Option<&pqskip_segment_builder>,
    file: usize,
    footer: Option<&pqskip_footer>,
    options: Option<&pqskip_read_options>,
    out: Option<&mut MaybeUninit<*mut pqskip_decoder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        builder_of(segment)?.file_decoder(file, footer_of(footer)?, &read_options(options)).map(pqskip_decoder::new)
    })
}

/// Takes the result of that decoder.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_take_index_builder(
    decoder: Option<&mut pqskip_decoder>,
    out: Option<&mut MaybeUninit<*mut pqskip_index_builder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || pqskip_decoder::take(decoder, "an index builder").map(pqskip_index_builder))
}

/// Puts a file in the segment, once its chunks are closed. Take `tags` afresh, after your last read of it. If they show
/// that it has changed since it was listed, it is left out, and the status is `PQSKIP_ERROR_INVALID_STATE`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_segment_builder_close_file(
    segment: Option<&pqskip_segment_builder>,
    file: usize,
    tags: Option<&pqskip_file_tags>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        let (segment, now) = (required(segment, "segment")?, &required(tags, "tags")?.0);
        let listed = &item(segment.task.files(), file, "file")?.tags;
        let is_unchanged = listed.same_version(now).unwrap_or(listed == now);
        ensure!(is_unchanged, InvalidState, "the file has changed since it was listed");
        segment.builder.close_file(file)
    })
}

/// Gives up the keys that it holds, if they take more than `over_bytes`: write `bytes` at `offset` of a scratch file.
/// Otherwise `bytes` is NULL. Call it between batches, with `PQSKIP_SPILL_BYTES`, to build a segment of any size in
/// bounded memory. After an error, the segment cannot be written.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_segment_builder_spill(
    segment: Option<&pqskip_segment_builder>,
    over_bytes: u64,
    mut offset: Option<&mut MaybeUninit<u64>>,
    bytes: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    set(&mut offset, 0);
    answer(bytes, ptr::null_mut(), error, || {
        let offset = required(offset, "offset")?;
        let Some(spill) = builder_of(segment)?.spill(over_bytes)? else { return Ok(ptr::null_mut()) };
        offset.write(spill.offset);
        Ok(into_handle(pqskip_buffer(spill.bytes.into())))
    })
}

/// Makes a decoder that writes the segment, with the files that are closed by now. It is ready once for each piece of
/// the segment, and last for its report. Source 0 is your scratch file, source 1 is the sidecar that the task
/// replaces, and any other is a segment to merge.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_for_segment(
    segment: Option<&pqskip_segment_builder>,
    options: Option<&pqskip_read_options>,
    out: Option<&mut MaybeUninit<*mut pqskip_decoder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || builder_of(segment)?.writer(&read_options(options)).map(pqskip_decoder::new))
}

/// Takes a result of that decoder: either `piece`, to append to the segment, or `report`, for `pqskip_refresh_complete`
/// once the segment is stored. The other is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_take_segment_piece(
    decoder: Option<&mut pqskip_decoder>,
    mut piece: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    mut report: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        set(&mut piece, ptr::null_mut());
        set(&mut report, ptr::null_mut());
        let (piece, report) = (required(piece, "piece")?, required(report, "report")?);
        match pqskip_decoder::take(decoder, "a piece of a segment")? {
            Written::Bytes(bytes) => piece.write(into_handle(pqskip_buffer(bytes.into()))),
            Written::Done(done) => report.write(into_handle(pqskip_buffer(done.to_bytes()?))),
        };
        Ok(())
    })
}

/// Frees a segment's builder.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_segment_builder_free(segment: Option<Box<pqskip_segment_builder>>) {
    free(segment);
}
