//! The footer: against the parquet crate, through its push decoder, and where it is damaged.

use std::fs;

use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};
use pqskip::footer::{Chunk, Footer, LogicalType};
use pqskip::push::{ReadOptions, Step};
use pqskip::values::TimeUnit;
use pqskip::{Bytes, ErrorKind};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::crafted::{self, Element, File, Thrift, binary, fields, long, x};
use crate::host::{Arrival, assert_kept, bytes_of, drive, eq, footer, range};
use crate::property::RandomFile;

fn random_file(seed: u64) -> Bytes {
    RandomFile::new(&mut StdRng::seed_from_u64(seed)).bytes
}

fn assert_agree(ours: &Footer, theirs: &ParquetMetaData) {
    let schema = theirs.file_metadata().schema_descr();
    assert_eq!(ours.created_by(), theirs.file_metadata().created_by());
    assert_eq!((ours.schema().leaf_count(), ours.row_group_count()), (schema.num_columns(), theirs.num_row_groups()));
    for (leaf, column) in ours.schema().leaves().zip(schema.columns()) {
        assert_eq!(leaf.path(), column.path().parts());
        assert_eq!(leaf.column_type().physical.to_string(), column.physical_type().to_string());
        assert_eq!((leaf.is_nullable(), leaf.is_repeated()), (column.max_def_level() > 0, column.max_rep_level() > 0));
        if let LogicalType::Decimal { precision, scale } = leaf.column_type().logical {
            assert_eq!((precision, scale), (column.type_precision(), column.type_scale()));
        }
    }
    let mut first_row = 0;
    for (ours, theirs) in ours.row_groups().zip(theirs.row_groups()) {
        assert_eq!((ours.first_row(), ours.row_count()), (first_row, theirs.num_rows() as u64));
        assert_eq!(
            (ours.compressed_bytes(), ours.declared_offset()),
            (theirs.compressed_size() as u64, theirs.file_offset())
        );
        ours.chunks().zip(theirs.columns()).for_each(|(ours, theirs)| assert_chunks_agree(&ours, theirs));
        first_row += ours.row_count();
    }
    assert_eq!(ours.row_count(), first_row);
}

fn assert_chunks_agree(ours: &Chunk<'_>, theirs: &ColumnChunkMetaData) {
    assert_eq!(
        [ours.value_count.unwrap(), ours.compressed_bytes, ours.uncompressed_bytes, ours.data_page_offset],
        [theirs.num_values(), theirs.compressed_size(), theirs.uncompressed_size(), theirs.data_page_offset()]
            .map(|n| n as u64)
    );
    assert_eq!(
        (ours.dictionary_page_offset, ours.filter_offset, ours.filter_length),
        (theirs.dictionary_page_offset(), theirs.bloom_filter_offset(), theirs.bloom_filter_length())
    );
    let (ours, theirs) = (&ours.statistics, theirs.statistics());
    let bounds =
        if ours.min.or(ours.max).is_some() { (ours.min, ours.max) } else { (ours.legacy_min, ours.legacy_max) };
    assert_eq!(
        (bounds, ours.null_count, ours.nan_count),
        theirs.map_or(((None, None), None, None), |theirs| {
            ((theirs.min_bytes_opt(), theirs.max_bytes_opt()), theirs.null_count_opt(), theirs.nan_count_opt())
        })
    );
}

#[test]
fn it_agrees_with_the_parquet_crate() {
    for file in (0..8).map(random_file) {
        assert_agree(&footer(&file), &ParquetMetaDataReader::new().parse_and_finish(&file).unwrap());
    }
}

#[test]
fn it_agrees_with_the_parquet_crate_on_the_files_of_other_writers() {
    let paths = fs::read_dir("tests/writers/files").unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "parquet")).collect();
    assert!(paths.len() > 50);
    for path in paths {
        println!("{path:?}");
        let file = Bytes::from(fs::read(path).unwrap());
        assert_agree(&footer(&file), &ParquetMetaDataReader::new().parse_and_finish(&file).unwrap());
    }
}

#[test]
fn annotations_are_read_from_either_field() {
    use parquet::basic::ConvertedType;
    let logical =
        |column: Element| footer(&File::new(1, [column]).bytes()).schema().leaf(0).unwrap().column_type().logical;
    let nanos = fields([(8, fields([(1, Thrift::Bool(false)), (2, crafted::tag(3))]))]);
    let micros = || x().converted(ConvertedType::TIMESTAMP_MICROS);
    assert_eq!(logical(micros()), LogicalType::Timestamp { unit: TimeUnit::Micros, utc: true });
    assert_eq!(logical(micros().with(10, nanos)), LogicalType::Timestamp { unit: TimeUnit::Nanos, utc: false });
    assert_eq!(logical(x().converted(ConvertedType::UINT_64)), LogicalType::Integer { bits: 64, signed: false });
    assert_eq!(logical(x().converted(ConvertedType::INT_64)), LogicalType::None);
}

#[test]
fn a_row_group_starts_at_its_first_page() {
    let pages = [(4, 50), (0, 50), (4, 0), (-1, 50)];
    let chunks = pages.map(|(dictionary, data)| {
        crafted::Chunk::default().metadata(11, Thrift::I64(dictionary)).metadata(9, Thrift::I64(data))
    });
    assert!(footer(&File::of(x(), chunks).bytes()).row_groups().map(|group| group.offset()).eq([4, 50, 4, 50]));
}

#[test]
fn one_guess_at_the_tail_and_a_second_range_if_it_falls_short() {
    let file = random_file(1);
    let size = file.len() as u64;
    let tail = u64::from(u32::from_le_bytes(*file[..file.len() - 4].last_chunk().unwrap())) + 8;
    for (guess, expected) in [
        (u64::MAX, vec![range(0, size)]),
        (tail, vec![range(size - tail, tail)]),
        (tail - 1, vec![range(size - tail + 1, tail - 1), range(size - tail, 1)]),
        (0, vec![range(size - 8, 8), range(size - tail, tail - 8)]),
    ] {
        let mut options = ReadOptions::default();
        options.footer_guess = guess;
        assert_eq!(drive(Footer::decoder(size, &options), &file, Arrival::AsAsked).1.concat(), expected);
        for arrival in Arrival::ALL {
            let hash = drive(Footer::decoder(size, &options), &file, arrival).0.unwrap().hash();
            assert_eq!(hash, xxhash_rust::xxh3::xxh3_64(&file[(size - tail) as usize..file.len() - 8]));
        }
    }
}

#[test]
fn the_exact_bytes_of_a_footer_are_enough() {
    let file = Bytes::from([&[0; 100_000][..], &random_file(1)].concat());
    let size = file.len() as u64;
    let length = u64::from(u32::from_le_bytes(*file[..file.len() - 4].last_chunk().unwrap()));
    let start = size - 8 - length;
    for pushed in [&[range(start, length + 8)][..], &[range(size - 8, 8), range(start, length)]] {
        let mut decoder = Footer::decoder(size, &ReadOptions::default());
        pushed.iter().for_each(|&range| decoder.push(range, bytes_of(&file, range)).unwrap());
        let (read, asked) = drive(decoder, &file, Arrival::AsAsked);
        assert_eq!((read.unwrap().hash(), asked), (footer(&file).hash(), vec![]));
    }
}

#[test]
fn a_failed_read_fails_the_decoder() {
    let mut decoder = Footer::decoder(100, &ReadOptions::default());
    assert!(matches!(decoder.decode(), Ok(Step::Need(_))));
    decoder.fail(range(0, 100), "no such bucket").unwrap();
    let error = decoder.decode().unwrap_err();
    assert!(error.kind() == ErrorKind::ReadFailed && error.message().contains("no such bucket"), "{error}");
}

#[test]
fn an_unreadable_footer_names_the_cause() {
    let sound = || File::of(x(), [crafted::Chunk::default()]);
    let ending = |end: &[u8]| Bytes::from([&sound().bytes()[..], end].concat());
    for (file, kind, cause) in [
        (Bytes::new(), ErrorKind::Corrupt, "only 0 bytes"),
        (Bytes::from("id,name\n1,one\n"), ErrorKind::Corrupt, "does not end in PAR1"),
        (ending(b"\x08\0\0\0PARE"), ErrorKind::Encrypted, "encrypted"),
        (ending(b"\xff\xff\xff\x7fPAR1"), ErrorKind::Corrupt, "claims 2147483647 bytes"),
        (sound().with(2, Thrift::I32(0)).bytes(), ErrorKind::Corrupt, "no schema"),
        (sound().row_group(-1, [crafted::Chunk::default()]).bytes(), ErrorKind::Corrupt, "row count"),
        (sound().row_group(1, []).bytes(), ErrorKind::Corrupt, "has 0 chunks"),
        (File::new(2, [x()]).bytes(), ErrorKind::Corrupt, "ends inside a group"),
        (File::new(1, [x().with(1, Thrift::I32(42))]).bytes(), ErrorKind::Unsupported, "unknown physical type"),
    ] {
        let error = Footer::from_file(file).unwrap_err();
        assert!(error.kind() == kind && error.message().contains(cause), "{error}");
    }
}

#[test]
fn unknown_and_mistyped_fields_are_skipped() {
    let unknown = || fields([(1, Thrift::List(vec![binary("new"); 20])), (300, Thrift::Bool(true))]);
    let chunk =
        crafted::Chunk::from(long(1), long(2)).statistic(40, unknown()).metadata(40, unknown()).outer(40, unknown());
    // One writer gives field 15 a list.
    let chunk = chunk.metadata(15, Thrift::List(vec![unknown()]));
    assert_kept(&File::of(x().with(40, unknown()), [chunk]).with(40, unknown()), [(eq(2), &[0]), (eq(3), &[])]);
}

#[test]
fn no_change_to_a_footer_makes_a_prune_panic() {
    let (mut rng, mut pruned) = (StdRng::seed_from_u64(7), 0);
    let random = RandomFile::new(&mut rng);
    let length = u32::from_le_bytes(*random.bytes[..random.bytes.len() - 4].last_chunk().unwrap()) as usize;
    for _ in 0..300 {
        let mut file = random.bytes.to_vec();
        let at = file.len() - 8 - rng.random_range(0..length);
        file[at] ^= 1 << rng.random_range(0..8);
        let file = Bytes::from(file);
        if let Ok(footer) = Footer::from_file(file.clone()) {
            let decoder = pqskip::prune::decoder(&footer, &random.predicate(&mut rng).1, None, &ReadOptions::default());
            assert_eq!(drive(decoder, &file, Arrival::AsAsked).0.unwrap().row_groups().len(), footer.row_group_count());
            pruned += 1;
        }
    }
    assert!(pruned > 100, "only {pruned} footers were still readable");
}
