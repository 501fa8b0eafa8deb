//! Any bytes in place of the page index of a real file.

use std::ops::Range;

use pqskip::Bytes;
use pqskip::footer::Footer;
use pqskip::predicate::Comparison::{Equal, Less, NotEqual};
use pqskip::predicate::{Predicate, Scalar};
use pqskip::prune::{self, Request};
use pqskip::push::ReadOptions;
use pqskip::rows::RowSet;

use super::host;

/// Their chunks have several pages each: of floats with a NaN, of decimals, and of dictionary-encoded strings.
const FILES: [&[u8]; 3] = [
    include_bytes!("../../writers/files/polars-2.2.0-nan-default.parquet"),
    include_bytes!("../../writers/files/polars-2.2.0-decsign-1.parquet"),
    include_bytes!("../../writers/files/polars-1.44.2-nullpages-2.parquet"),
];

/// The bytes between the last chunk and the footer.
fn index_bytes(file: &'static [u8]) -> Range<usize> {
    let footer = Footer::from_file(Bytes::from_static(file)).unwrap();
    let last = footer.row_groups().last().unwrap();
    let (rest, footer_length) = file[..file.len() - 4].split_last_chunk().unwrap();
    (last.offset() + last.compressed_bytes()) as usize..rest.len() - u32::from_le_bytes(*footer_length) as usize
}

/// The first byte picks the file. Whatever its index says, the pages that a host is given cover their chunk's rows.
pub(super) fn run(input: &[u8]) {
    let Some((&choice, index)) = input.split_first() else { return };
    let original = FILES[usize::from(choice) % FILES.len()];
    let mut file = original.to_vec();
    file[index_bytes(original)].iter_mut().zip(index).for_each(|(byte, &new)| *byte = new);
    let file = Bytes::from(file);

    let footer = Footer::from_file(file.clone()).unwrap();
    let all = RowSet::from(0..footer.row_count());
    let value = || Scalar::untyped([Scalar::from(1), Scalar::string("m")]);
    let comparisons = [Equal, NotEqual, Less].map(|comparison| Predicate::compare("a", comparison, value()));
    for predicate in comparisons.into_iter().chain([Predicate::is_null("a")]) {
        let decoder = Request::new(&predicate).decoder(&footer, &ReadOptions::default());
        assert!(all.covers(&host::run(decoder, std::slice::from_ref(&file)).unwrap().rows()));
    }
    let decoder = prune::page_decoder(&footer, &all, &[0], None, &ReadOptions::default()).unwrap();
    for (chunk, group) in host::run(decoder, &[file]).unwrap().iter().zip(footer.row_groups()) {
        let rows: u64 = chunk.wanted_pages().map(|page| page.rows.end - page.rows.start).sum();
        let bytes: u64 = chunk.wanted_bytes().map(|bytes| bytes.end - bytes.start).sum();
        assert_eq!((rows, bytes), (group.row_count(), group.compressed_bytes()));
    }
}

pub(super) fn seeds(_: &[Vec<u8>]) -> Vec<Vec<u8>> {
    FILES.into_iter().zip(0..).map(|(file, choice)| [&[choice], &file[index_bytes(file)]].concat()).collect()
}
