//! Whole columns give the same filter, and the same answers, as their values one by one.

// Arrow's C structs are foreign memory.
#![allow(unsafe_code)]

use std::ptr;
use std::sync::Arc;

use arrow_array::ffi::to_ffi;
use arrow_array::*;
use half::f16;
use parquet::arrow::ArrowWriter;
use parquet::bloom_filter::Sbbf as Peer;
use parquet::file::metadata::ParquetMetaDataReader;
use parquet::file::properties::WriterProperties;
use pqskip::sbbf::Sbbf;
use pqskip::values::{ArrowColumn, BinaryView, PhysicalType, PhysicalType::*};
use pqskip::{Bytes, ErrorKind, Result};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn pack(bits: impl IntoIterator<Item = bool>) -> Vec<u8> {
    let bits: Vec<bool> = bits.into_iter().collect();
    bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |packed, &bit| packed << 1 | u8::from(bit))).collect()
}

fn with_column<T>(array: &dyn Array, body: impl FnOnce(&ArrowColumn<'_>) -> T) -> T {
    let (array, schema) = to_ffi(&array.to_data()).unwrap();
    // SAFETY: both pairs of structs have the layout of the C Data Interface, and outlive the column.
    body(&unsafe { ArrowColumn::import(&*ptr::from_ref(&schema).cast(), &*ptr::from_ref(&array).cast()) }.unwrap())
}

fn insert(array: &dyn Array, physical: PhysicalType, size: usize) -> Result<Sbbf> {
    let mut filter = Sbbf::new(size)?;
    with_column(array, |column| filter.insert_arrow(column, physical))?;
    Ok(filter)
}

fn check(filter: &Sbbf, array: &dyn Array, physical: PhysicalType) -> Vec<u8> {
    let mut bitmap = vec![0x5a; array.len().div_ceil(8)];
    with_column(array, |column| filter.check_arrow(column, physical, &mut bitmap)).unwrap();
    bitmap
}

fn assert_acts_as(view: &BinaryView<'_>, rows: &[Option<&[u8]>]) {
    let (mut whole, mut one_by_one, mut partial) = [(); 3].map(|()| Sbbf::new(4096).unwrap()).into();
    whole.insert_view(view).unwrap();
    rows.iter().flatten().for_each(|value| one_by_one.insert_bytes(value).unwrap());
    assert!(whole.bitset() == one_by_one.bitset());

    rows.iter().flatten().step_by(3).for_each(|value| partial.insert_bytes(value).unwrap());
    let mut bitmap = vec![0x5a; rows.len().div_ceil(8) + 1];
    partial.check_view(view, &mut bitmap).unwrap();
    assert_eq!(bitmap.pop(), Some(0x5a));
    assert_eq!(bitmap, pack(rows.iter().map(|row| row.is_none_or(|value| partial.check_bytes(value)))));
}

/// Rows with no nulls, a few, or many, so that some batches are runs of rows and others are not.
fn nullable<T: Strategy + Clone>(value: T) -> impl Strategy<Value = Vec<Option<T::Value>>> {
    (prop_oneof![Just(0), Just(2), Just(500), Just(1000)], prop::collection::vec((0..1000, value), 0..1300))
        .prop_map(|(nulls, rows)| rows.into_iter().map(|(draw, value)| (draw >= nulls).then_some(value)).collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_view_acts_as_its_values(numbers in nullable(0..5000_usize), indices in nullable(any::<u32>())) {
        let texts: Vec<_> = numbers.iter().map(|row| row.map(|n| n.to_string().repeat(n % 20))).collect();
        let entries: Vec<_> = texts.iter().map(|text| text.as_ref().map(String::as_bytes)).collect();
        let slices: Vec<_> = entries.iter().map(|entry| entry.unwrap_or(b"under a null")).collect();
        let validity = pack(entries.iter().map(Option::is_some));
        let view = BinaryView::from_slices(&slices, Some(&validity)).unwrap();
        assert_acts_as(&view, &entries);

        let (data, dense) = (slices.concat(), slices.iter().copied().map(Some).collect::<Vec<_>>());
        let offsets: Vec<i64> = slices.iter().fold(vec![0], |mut offsets, slice| {
            offsets.push(offsets[offsets.len() - 1] + slice.len() as i64);
            offsets
        });
        let narrow: Vec<i32> = offsets.iter().map(|&offset| offset as i32).collect();
        assert_acts_as(&BinaryView::from_slices(&slices, None).unwrap(), &dense);
        assert_acts_as(&BinaryView::from_offsets32(&data, &narrow, None).unwrap(), &dense);
        assert_acts_as(&BinaryView::from_offsets64(&data, &offsets, None).unwrap(), &dense);

        let indices: Vec<_> = indices.iter().map(|&index| index?.checked_rem(slices.len() as u32)).collect();
        let validity = pack(indices.iter().map(Option::is_some));
        let stored: Vec<_> = indices.iter().map(|index| index.unwrap_or(u32::MAX)).collect();
        let rows: Vec<_> = indices.iter().map(|index| entries[(*index)? as usize]).collect();
        assert_acts_as(&BinaryView::from_dictionary(view, &stored, Some(&validity)).unwrap(), &rows);
    }

    #[test]
    fn a_sliced_arrow_array_is_checked_as_its_values(rows in nullable(-900..900_i16), skip in 0..20_usize) {
        let mut filter = Sbbf::new(4096).unwrap();
        filter.insert_i32s(&(-900..900).step_by(3).collect::<Vec<_>>()).unwrap();
        let skip = skip.min(rows.len());
        let expected = pack(rows[skip..].iter().map(|row| row.is_none_or(|value| filter.check_i32(value.into()))));

        let plain = Int16Array::from(rows.clone());
        assert_eq!(check(&filter, &plain.slice(skip, rows.len() - skip), Int32), expected);
        let keys: Int32Array = rows.iter().map(|row| row.map(|value| i32::from(value) + 900)).collect();
        let dictionary = DictionaryArray::new(keys, Arc::new(Int16Array::from_iter_values(-900..900)));
        assert_eq!(check(&filter, &dictionary.slice(skip, rows.len() - skip), Int32), expected);
    }
}

/// The bitset that the parquet crate writes for `array`.
fn written_bitset(array: &ArrayRef) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter([("column", array.clone())]).unwrap();
    let properties = WriterProperties::builder().set_bloom_filter_enabled(true).set_max_row_group_row_count(Some(2000));
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
    writer.write(&batch).unwrap();
    let file = Bytes::from(writer.into_inner().unwrap());
    let footer = ParquetMetaDataReader::new().parse_and_finish(&file).unwrap();
    let mut bitset = Vec::new();
    let filter = Peer::read_from_column_chunk(footer.row_group(0).column(0), &file).unwrap().unwrap();
    filter.write_bitset(&mut bitset).unwrap();
    bitset
}

#[test]
fn an_arrow_array_gives_the_filter_that_the_parquet_crate_writes_for_it() {
    for null_every in [7, i64::MAX] {
        let numbers = || (-600..600).map(|n: i64| ((n + 601) % null_every != 0).then_some(n));
        let texts = || numbers().map(|n| n.map(|n| n.to_string().repeat(n.unsigned_abs() as usize % 9)));
        macro_rules! array {
            ($array:ty, $convert:expr) => {
                Arc::new(numbers().map(|n| n.map($convert)).collect::<$array>()) as ArrayRef
            };
        }
        let fixed = numbers().map(|n| n.map(i64::to_be_bytes));
        let arrays: [(ArrayRef, PhysicalType); 22] = [
            (array!(Int8Array, |n| n as i8), Int32),
            (array!(UInt8Array, |n| n as u8), Int32),
            (array!(Int16Array, |n| n as i16), Int32),
            (array!(UInt16Array, |n| n as u16), Int32),
            (array!(Int32Array, |n| n as i32), Int32),
            (array!(UInt32Array, |n| n as u32), Int32),
            (array!(Date32Array, |n| n as i32), Int32),
            (array!(Time32MillisecondArray, |n| n.abs() as i32), Int32),
            (array!(Int64Array, |n| n), Int64),
            (array!(UInt64Array, |n| n as u64), Int64),
            (array!(Time64NanosecondArray, i64::abs), Int64),
            (array!(TimestampMicrosecondArray, |n| n), Int64),
            (array!(DurationSecondArray, |n| n), Int64),
            (array!(Float16Array, |n| f16::from_f32(n as f32 / -8.0)), FixedLenByteArray),
            (array!(Float32Array, |n| n as f32 / -3.0), Float),
            (array!(Float64Array, |n| n as f64 / -3.0), Double),
            (Arc::new(texts().collect::<StringArray>()), ByteArray),
            (Arc::new(texts().collect::<LargeBinaryArray>()), ByteArray),
            (Arc::new(texts().collect::<StringViewArray>()), ByteArray),
            (Arc::new(FixedSizeBinaryArray::try_from_sparse_iter_with_size(fixed, 8).unwrap()), FixedLenByteArray),
            (
                Arc::new(DictionaryArray::new(
                    numbers().map(|n| n.map(|n| n.unsigned_abs() as u16)).collect::<UInt16Array>(),
                    Arc::new(StringArray::from_iter_values((0..=600).map(|n| n.to_string()))),
                )),
                ByteArray,
            ),
            (Arc::new(numbers().map(|_| None::<i32>).collect::<Int32Array>()), Int32),
        ];
        for (array, physical) in arrays {
            let array = array.slice(3, 1190);
            let expected = written_bitset(&array);
            let filter = insert(&array, physical, expected.len()).unwrap();
            assert!(filter.bitset() == expected, "{}", array.data_type());
            assert_eq!(check(&filter, &array, physical), pack([true; 1190]));
        }
    }
}

#[test]
fn narrow_integers_keep_their_value_as_int64() {
    let cases: [(&dyn Array, i64); 6] = [
        (&Int8Array::from(vec![-2]), -2),
        (&UInt8Array::from(vec![254]), 254),
        (&Int16Array::from(vec![-2]), -2),
        (&UInt16Array::from(vec![65534]), 65534),
        (&Int32Array::from(vec![-2]), -2),
        (&UInt32Array::from(vec![4_294_967_294]), 4_294_967_294),
    ];
    for (array, value) in cases {
        assert!(insert(array, Int64, 32).unwrap().check_i64(value), "{}", array.data_type());
    }
}

#[test]
fn arrow_floats_match_either_zero_and_keep_nan() {
    type Make = fn(&[f32]) -> ArrayRef;
    let makers: [(Make, PhysicalType); 3] = [
        (|floats| Arc::new(floats.iter().map(|&x| f16::from_f32(x)).collect::<Float16Array>()), FixedLenByteArray),
        (|floats| Arc::new(Float32Array::from(floats.to_vec())), Float),
        (|floats| Arc::new(floats.iter().map(|&x| f64::from(x)).collect::<Float64Array>()), Double),
    ];
    for (make, physical) in makers {
        for (stored, expected) in [(0.0, 0b0111), (-0.0, 0b0111), (1.0, 0b1100)] {
            let filter = insert(&make(&[stored]), physical, 1024).unwrap();
            assert_eq!(check(&filter, &make(&[0.0, -0.0, f32::NAN, 1.0]), physical), [expected]);
        }
    }
}

#[test]
fn a_type_that_the_column_cannot_hold_is_refused_and_keeps_every_row() {
    let cases: [(&dyn Array, PhysicalType); 7] = [
        (&Int64Array::from(vec![1, 2]), Int32),
        (&Float32Array::from(vec![1.0, 2.0]), Double),
        (&Int32Array::from(vec![1, 2]), Float),
        (&StringArray::from(vec!["1", "2"]), Int96),
        (&BooleanArray::from(vec![true, false]), Boolean),
        (&TimestampSecondArray::from(vec![1, 2]), Int64),
        (&Date64Array::from(vec![1, 2]), Int64),
    ];
    for (array, physical) in cases {
        assert_eq!(insert(array, physical, 32).unwrap_err().kind(), ErrorKind::InvalidArgument);
        let mut bitmap = [0];
        assert!(with_column(array, |column| Sbbf::new(32)?.check_arrow(column, physical, &mut bitmap)).is_err());
        assert_eq!(bitmap, [0b11]);
    }
    assert_eq!(check(&Sbbf::new(32).unwrap(), &NullArray::new(3), Int32), [0b111]);
}
