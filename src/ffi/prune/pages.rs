//! The pages that hold some rows.

use std::mem::MaybeUninit;

use super::rows::{pqskip_row_range, row_set};
use crate::ffi::boundary::{answer, array, create, free, item, pqskip_error, pqskip_status, required};
use crate::ffi::footer::file::{footer_of, pqskip_footer};
use crate::ffi::index::page::pqskip_page;
use crate::ffi::index::table::pqskip_indexed_file;
use crate::ffi::push::decoder::pqskip_decoder;
use crate::ffi::push::read_options::{pqskip_read_options, read_options};
use crate::prune::{ChunkPages, Page, page_decoder};

/// Where some rows of some leaves lie in a file. Threads may share it.
pub struct pqskip_pages(Vec<(ChunkPages, Vec<pqskip_page>)>);

/// The pages of one column chunk. Read the dictionary if it is wanted, and then each page that is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct pqskip_chunk_pages {
    /// The chunk's row group.
    pub row_group: usize,
    /// The chunk's leaf.
    pub leaf: usize,
    /// All its data pages, in order. They last as long as the `pqskip_pages`.
    pub pages: *const pqskip_page,
    /// How many there are.
    pub page_count: usize,
    /// Where its dictionary page starts.
    pub dictionary_offset: u64,
    /// The stored size of that page, or 0 if there is none.
    pub dictionary_length: u64,
    /// 1 if a wanted page needs the dictionary.
    pub is_dictionary_wanted: u8,
    /// 0 if its pages are not known. It then has one, which is the whole chunk with its dictionary.
    pub is_located: u8,
}

static WHOLE_FILE: pqskip_page =
    pqskip_page { offset: 0, length: u64::MAX, first_row: 0, row_count: u64::MAX, needs_dictionary: 0, is_wanted: 1 };

fn as_c(page: &Page) -> pqskip_page {
    pqskip_page {
        offset: page.bytes.start,
        length: page.bytes.end - page.bytes.start,
        first_row: page.rows.start,
        row_count: page.rows.end - page.rows.start,
        needs_dictionary: page.needs_dictionary.into(),
        is_wanted: page.is_wanted.into(),
    }
}

/// Makes a decoder that finds the pages of `leaves` that hold the rows in `ranges`. The file is source 0.
///
/// It reads only the offset indexes of those chunks or, where the file has none, what `indexed` has recorded in their
/// place. `indexed` may be NULL. A chunk that has neither, or whose read you fail, is given whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_decoder_for_pages(
    footer: Option<&pqskip_footer>,
    ranges: *const pqskip_row_range,
    range_count: usize,
    leaves: *const usize,
    leaf_count: usize,
    indexed: Option<&pqskip_indexed_file>,
    options: Option<&pqskip_read_options>,
    out: Option<&mut MaybeUninit<*mut pqskip_decoder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        // SAFETY: the header's conventions.
        let (rows, leaves) = unsafe { (row_set(ranges, range_count)?, array(leaves, leaf_count, "leaves")?) };
        let indexed = indexed.map(|indexed| &indexed.0);
        page_decoder(footer_of(footer)?, &rows, leaves, indexed, &read_options(options)).map(pqskip_decoder::new)
    })
}

/// Takes the result of a decoder for pages.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_take_pages(
    decoder: Option<&mut pqskip_decoder>,
    out: Option<&mut MaybeUninit<*mut pqskip_pages>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        let chunks: Vec<ChunkPages> = pqskip_decoder::take(decoder, "pages")?;
        let with_pages = |chunk: ChunkPages| {
            let pages = chunk.pages.iter().map(as_c).collect();
            (chunk, pages)
        };
        Ok(pqskip_pages(chunks.into_iter().map(with_pages).collect()))
    })
}

/// How many chunks there are: one for each row group that has any of the rows, and for each leaf, in that order. On
/// failure it is 1.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_pages_chunk_count(
    pages: Option<&pqskip_pages>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 1, error, || Ok(required(pages, "pages")?.0.len()))
}

/// One of those chunks. On failure, its row group and leaf are `SIZE_MAX`, and one wanted page has every byte and row.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_pages_chunk(
    pages: Option<&pqskip_pages>,
    index: usize,
    out: Option<&mut MaybeUninit<pqskip_chunk_pages>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    let whole_file = pqskip_chunk_pages {
        row_group: usize::MAX,
        leaf: usize::MAX,
        pages: &raw const WHOLE_FILE,
        page_count: 1,
        dictionary_offset: 0,
        dictionary_length: 0,
        is_dictionary_wanted: 0,
        is_located: 0,
    };
    answer(out, whole_file, error, || {
        let (chunk, pages) = item(&required(pages, "pages")?.0, index, "chunk")?;
        let dictionary = chunk.dictionary.clone().unwrap_or_default();
        Ok(pqskip_chunk_pages {
            row_group: chunk.row_group,
            leaf: chunk.leaf,
            pages: pages.as_ptr(),
            page_count: pages.len(),
            dictionary_offset: dictionary.start,
            dictionary_length: dictionary.end - dictionary.start,
            is_dictionary_wanted: chunk.wanted_dictionary().is_some().into(),
            is_located: chunk.is_located.into(),
        })
    })
}

/// Frees pages.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_pages_free(pages: Option<Box<pqskip_pages>>) {
    free(pages);
}
