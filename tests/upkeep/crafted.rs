//! Pages that no writer makes: they claim more than they hold, or hold a row in two parts.

use parquet::basic::{CompressionCodec, Encoding};

use crate::files::{bare, write};
use crate::folder::only;
use crate::run::Folder;

const MEMORY_CAP: &str = "ulimit -v 1000000; export RAYON_NUM_THREADS=2";
const MOST: i64 = i32::MAX as i64;
/// One more than the lengths that a page may have.
const MANY: i64 = (1 << 24) + 1;

fn varint(number: u64) -> Vec<u8> {
    if number < 0x80 { vec![number as u8] } else { [vec![number as u8 | 0x80], varint(number >> 7)].concat() }
}

/// A value in Thrift's compact protocol, with its type.
type Thrift = (u8, Vec<u8>);

fn int(number: i64) -> Thrift {
    (5, varint((number << 1 ^ number >> 63) as u64))
}

fn long(number: i64) -> Thrift {
    (6, int(number).1)
}

fn text(text: &str) -> Thrift {
    (8, [&varint(text.len() as u64), text.as_bytes()].concat())
}

fn list(items: &[Thrift]) -> Thrift {
    (
        9,
        [(items.len() as u8) << 4 | items[0].0]
            .into_iter()
            .chain(items.iter().flat_map(|item| item.1.clone()))
            .collect(),
    )
}

fn fields(fields: &[(i64, Thrift)]) -> Thrift {
    (
        12,
        fields
            .iter()
            .flat_map(|(id, (kind, value))| [vec![*kind], int(*id).1, value.clone()].concat())
            .chain([0])
            .collect(),
    )
}

fn data_page(values: i64, encoding: Encoding, claimed_size: i64, body: &[u8]) -> Vec<u8> {
    let levels = int(Encoding::RLE as i64);
    let own = fields(&[(1, int(values)), (2, int(encoding as i64)), (3, levels.clone()), (4, levels)]);
    [&fields(&[(1, int(0)), (2, int(claimed_size)), (3, int(body.len() as i64)), (5, own)]).1, body].concat()
}

fn stored_page(values: i64, encoding: Encoding, body: &[u8]) -> Vec<u8> {
    data_page(values, encoding, body.len() as i64, body)
}

/// A file whose one column, `x`, is text.
fn file(rows: i64, is_repeated: bool, codec: CompressionCodec, pages: &[u8]) -> Vec<u8> {
    let size = long(pages.len() as i64);
    let column = fields(&[(1, int(6)), (3, int(if is_repeated { 2 } else { 0 })), (4, text("x")), (6, int(0))]);
    let chunk = fields(&[
        (1, int(6)),
        (2, list(&[int(0)])),
        (3, list(&[text("x")])),
        (4, int(codec as i64)),
        (5, long(rows)),
        (6, size.clone()),
        (7, size.clone()),
        (9, long(4)),
    ]);
    let group = fields(&[(1, list(&[fields(&[(2, long(4)), (3, chunk)])])), (2, size), (3, long(rows))]);
    let schema = list(&[fields(&[(4, text("m")), (5, int(1))]), column]);
    let footer = fields(&[(1, int(1)), (2, schema), (3, long(rows)), (4, list(&[group]))]).1;
    [b"PAR1", pages, &footer, &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat()
}

/// The start of `count` DELTA_BINARY_PACKED zeros, which is all of them if they fit in one block.
fn zeros(count: u64, block_size: u64) -> Vec<u8> {
    [varint(block_size), vec![1], varint(count), vec![0], if count > 1 { vec![0, 0] } else { vec![] }].concat()
}

/// Levels of the first page version, as runs of a count and a level.
fn levels(runs: &[(u64, u8)]) -> Vec<u8> {
    let runs: Vec<_> = runs.iter().flat_map(|&(count, level)| [varint(count << 1), vec![level]].concat()).collect();
    [&(runs.len() as u32).to_le_bytes(), &runs[..]].concat()
}

fn plain(values: &[&str]) -> Vec<u8> {
    values.iter().flat_map(|value| [&(value.len() as u32).to_le_bytes(), value.as_bytes()].concat()).collect()
}

/// Each with what is said of it.
fn overclaiming_files() -> Vec<(Vec<u8>, &'static str)> {
    use {CompressionCodec::*, Encoding::*};
    let stored = |rows, page: Vec<u8>| file(rows, false, UNCOMPRESSED, &page);
    let claims_2_gb = |codec, body: &[u8]| file(1, false, codec, &data_page(1, PLAIN, 2_000_000_000, body));
    let dictionary = fields(&[(1, int(2)), (2, int(5)), (3, int(5)), (7, fields(&[(1, int(MOST)), (2, int(0))]))]).1;
    let long_statistics = [&fields(&[(1, int(0))]).1[..3], &[0x18], &varint(MOST as u64)].concat();
    // The gzip of 3 bytes, stored.
    let gzip = b"\x1f\x8b\x08\0\0\0\0\0\0\xff\x01\x03\0\xfc\xffabc\xc2\x41\x24\x35\x03\0\0\0";
    vec![
        (stored(1, stored_page(1, DELTA_BYTE_ARRAY, &zeros(1 << 40, 128))), "claims the lengths of 1099511627776"),
        (
            stored(2, stored_page(2, DELTA_BYTE_ARRAY, &[zeros(2, 128), zeros(1 << 40, 128)].concat())),
            "claims the lengths",
        ),
        (stored(1, stored_page(1, DELTA_LENGTH_BYTE_ARRAY, &zeros(1 << 40, 128))), "claims the lengths"),
        (
            stored(MANY, stored_page(MANY, DELTA_LENGTH_BYTE_ARRAY, &zeros(MANY as u64, 1 << 31))),
            "delta-encoded lengths",
        ),
        (stored(1, [dictionary, plain(&["a"])].concat()), "claims 2147483647 entries"),
        (stored(1, stored_page(MOST, PLAIN, &plain(&["a"]))), "more rows than the footer says"),
        (stored(2, stored_page(1, PLAIN, &plain(&["a"]))), "fewer rows than the footer says"),
        (stored(1, long_statistics), "a page header runs past the end"),
        (claims_2_gb(LZ4, b"\x50abcde"), "claims to decompress to 2000000000"),
        (claims_2_gb(LZ4_RAW, b"\x50abcde"), "claims to decompress to 2000000000"),
        (claims_2_gb(SNAPPY, &varint(2_000_000_000)), "claims to decompress to 2000000000"),
        (claims_2_gb(ZSTD, b"\x28\xb5\x2f\xfd"), "cannot allocate"),
        (claims_2_gb(BROTLI, b"\x06"), "cannot allocate"),
        (claims_2_gb(GZIP, gzip), "cannot allocate"),
        (file(1, false, GZIP, &data_page(1, PLAIN, 2, gzip)), "it is longer than it claims"),
    ]
}

fn sound_file() -> Vec<u8> {
    write(bare(), [("x", std::sync::Arc::new(arrow_array::StringArray::from(vec!["sound"])) as _)])
}

#[test]
#[cfg(target_os = "linux")]
fn a_page_that_overclaims_costs_only_its_chunk() {
    let (folder, files) = (Folder::with([("t/sound.parquet", sound_file())]), overclaiming_files());
    files.iter().enumerate().for_each(|(number, (bytes, _))| folder.write(format!("t/{number}.parquet"), bytes));
    for arguments in [&["index", "t", "--bloom", "x", "--substrings", "x"][..], &["verify", "t"]] {
        let run = folder.run_after(MEMORY_CAP, arguments).exits(1);
        for (number, (_, cause)) in files.iter().enumerate() {
            let is_named =
                |line: &str| line.starts_with(&format!("error: t/{number}.parquet: ")) && line.contains(cause);
            assert!(run.stderr.lines().any(is_named), "{number}: {cause:?} is not in\n{}", run.stderr);
        }
    }
    let kept = folder.kept("t", "x = 'absent'");
    assert!(kept.len() == files.len() && kept.iter().all(|(file, _)| file != "t/sound.parquet"), "{kept:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn find_refuses_the_same_pages() {
    // One row, whose list claims two billion entries.
    let endless = [levels(&[(1, 0), (MOST as u64 - 1, 1)]), levels(&[(MOST as u64, 1)])].concat();
    let endless = file(1, true, CompressionCodec::UNCOMPRESSED, &stored_page(MOST, Encoding::PLAIN, &endless));
    for bytes in overclaiming_files().into_iter().map(|(bytes, _)| bytes).chain([endless]) {
        let folder = Folder::with([("t/f.parquet", bytes)]);
        folder.run_after(MEMORY_CAP, &["find", "t", "--where", "TRUE"]).exits(1).complains("t/f.parquet");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_row_of_two_billion_levels_is_counted_and_not_expanded() {
    let body = [levels(&[(1, 0), (MOST as u64 - 1, 1)]), levels(&[(1, 1), (MOST as u64 - 1, 0)]), plain(&["a"])];
    let pages = stored_page(MOST, Encoding::PLAIN, &body.concat());
    let folder = Folder::with([("t/f.parquet", file(1, true, CompressionCodec::UNCOMPRESSED, &pages))]);
    folder.run_after(MEMORY_CAP, &["index", "t", "--bloom", "x"]).exits(0);
    assert_eq!(folder.kept("t", "list_contains(x, 'a')"), only("t/f.parquet", 0..1));
    assert_eq!(folder.kept("t", "list_contains(x, 'b')"), []);
}

#[test]
fn a_row_that_goes_on_in_the_next_page_stays_in_its_granule() {
    let page = |repetitions: &[(u64, u8)], values: &[&str]| {
        let body = [levels(repetitions), levels(&[(values.len() as u64, 1)]), plain(values)];
        stored_page(values.len() as i64, Encoding::PLAIN, &body.concat())
    };
    // [a], [b, c, d], [e]
    let pages = [page(&[(2, 0)], &["a", "b"]), page(&[(1, 1)], &["c"]), page(&[(1, 1), (1, 0)], &["d", "e"])];
    let folder = Folder::with([("t/f.parquet", file(3, true, CompressionCodec::UNCOMPRESSED, &pages.concat()))]);
    folder.pqskip("index t --bloom x", 0);
    folder.pqskip("verify t", 0);
    for (value, row) in [("a", 0), ("b", 1), ("c", 1), ("d", 1), ("e", 2)] {
        let kept = folder.kept("t", &format!("list_contains(x, '{value}')"));
        assert!(kept[0].1.iter().any(|rows| rows.contains(&row)), "{value}: {kept:?}");
    }
}
