//! Arrays exported by arrow-rs, and some made by hand, through the Arrow C Data Interface.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::Arc;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema};
use arrow_array::types::*;
use arrow_array::*;
use arrow_buffer::ArrowNativeType;
use arrow_schema::{DataType, Field};
use pqskip::text::TokenFilter;
use pqskip::values::{ArrowArray, ArrowColumn, ArrowSchema, ArrowType, BinaryView, TimeUnit};
use pqskip::{ErrorKind, Result};

/// Exports rows `offset..` of an array with the interface's own offset, and imports them.
fn with_import<T>(array: &dyn Array, offset: usize, read: impl FnOnce(Result<ArrowColumn<'_>>) -> T) -> T {
    let data = array.to_data().slice(offset, array.len() - offset);
    let (schema, array) = (FFI_ArrowSchema::try_from(data.data_type()).unwrap(), FFI_ArrowArray::new(&data));
    // SAFETY: both libraries define the interface's structs, and the export outlives the import.
    read(unsafe { ArrowColumn::import(&*ptr::from_ref(&schema).cast(), &*ptr::from_ref(&array).cast()) })
}

fn strings(view: &BinaryView<'_>) -> Vec<Option<String>> {
    (0..view.len()).map(|row| view.get(row).unwrap().map(|bytes| String::from_utf8(bytes.into()).unwrap())).collect()
}

/// Nulls, empty strings, repeats, and lengths on both sides of the 12 bytes that a view holds inline.
fn lines() -> Vec<Option<String>> {
    let line = |row: usize| format!("Row{} é {}", row % 90, "word ".repeat(row % 9)).chars().take(row % 30).collect();
    (0..400).map(|row| (row % 7 != 3).then(|| line(row))).collect()
}

fn dictionary<K: ArrowDictionaryKeyType>(values: &[Option<String>]) -> ArrayRef {
    Arc::new(values.iter().map(Option::as_deref).collect::<DictionaryArray<K>>())
}

fn binary_arrays(values: &[Option<String>]) -> Vec<ArrayRef> {
    let bytes = || values.iter().map(|value| value.as_deref().map(str::as_bytes));
    let mut small_buffers = builder::StringViewBuilder::new().with_fixed_block_size(100);
    small_buffers.extend(values.iter().cloned());
    // Here the nulls are in the dictionary, and the first entry is unused.
    let entries = StringViewArray::from_iter([Some("unused".to_owned())].into_iter().chain(values.iter().cloned()));
    let keys = Int32Array::from_iter_values((1..=values.len()).map(i32::usize_as));
    vec![
        Arc::new(StringArray::from_iter(values)),
        Arc::new(LargeStringArray::from_iter(values)),
        Arc::new(small_buffers.finish()),
        Arc::new(BinaryArray::from_iter(bytes())),
        Arc::new(LargeBinaryArray::from_iter(bytes())),
        Arc::new(BinaryViewArray::from_iter(bytes())),
        Arc::new(DictionaryArray::new(keys, Arc::new(entries))),
        dictionary::<Int8Type>(values),
        dictionary::<UInt8Type>(values),
        dictionary::<Int16Type>(values),
        dictionary::<UInt16Type>(values),
        dictionary::<UInt32Type>(values),
        dictionary::<Int64Type>(values),
        dictionary::<UInt64Type>(values),
    ]
}

#[test]
fn an_exported_array_gives_its_values_and_their_filter() {
    let values = lines();
    for offset in [0, 13, 395, 400] {
        let values_left = &values[offset..];
        let mut expected = TokenFilter::new(1000, 0.01).unwrap();
        values_left.iter().flatten().for_each(|value| expected.add_text(value.as_bytes()).unwrap());
        for array in binary_arrays(&values) {
            with_import(&array, offset, |column| {
                let column = column.unwrap();
                assert_eq!(column.null_count(), values_left.iter().filter(|value| value.is_none()).count());
                let view = column.binary_view().unwrap();
                assert_eq!(strings(&view), values_left, "{} from {offset}", array.data_type());
                let mut filter = TokenFilter::new(1000, 0.01).unwrap();
                filter.add_view(&view).unwrap();
                assert_eq!(filter, expected, "{} from {offset}", array.data_type());
            });
        }
    }
}

#[test]
fn fixed_size_binary_is_a_view() {
    let values = [Some("abc"), Some("def"), None, Some("ghi")];
    let array = FixedSizeBinaryArray::try_from_sparse_iter_with_size(values.into_iter(), 3).unwrap();
    let imported = with_import(&array, 1, |column| strings(&column.unwrap().binary_view().unwrap()));
    assert_eq!(imported, [Some("def".into()), None, Some("ghi".into())]);
}

#[test]
fn each_type_is_recognised() {
    use ArrowType::*;
    use arrow_schema::TimeUnit::*;
    for (data_type, expected) in [
        (DataType::Null, Null),
        (DataType::Boolean, Boolean),
        (DataType::Int8, Int { bytes: 1, signed: true }),
        (DataType::UInt16, Int { bytes: 2, signed: false }),
        (DataType::Int32, Int { bytes: 4, signed: true }),
        (DataType::UInt64, Int { bytes: 8, signed: false }),
        (DataType::Float16, Float16),
        (DataType::Float32, Float32),
        (DataType::Float64, Float64),
        (DataType::Decimal32(9, 2), Decimal { bytes: 4, scale: 2 }),
        (DataType::Decimal64(18, 0), Decimal { bytes: 8, scale: 0 }),
        (DataType::Decimal128(20, -3), Decimal { bytes: 16, scale: -3 }),
        (DataType::Decimal256(70, 40), Decimal { bytes: 32, scale: 40 }),
        (DataType::Date32, Date32),
        (DataType::Date64, Date64),
        (DataType::Time32(Second), Time { bytes: 4, unit: TimeUnit::Seconds }),
        (DataType::Time64(Nanosecond), Time { bytes: 8, unit: TimeUnit::Nanos }),
        (DataType::Timestamp(Millisecond, None), Timestamp { unit: TimeUnit::Millis }),
        (DataType::Timestamp(Microsecond, Some("+01:00".into())), Timestamp { unit: TimeUnit::Micros }),
        (DataType::Duration(Nanosecond), Duration { unit: TimeUnit::Nanos }),
        (DataType::Utf8View, Utf8),
        (DataType::LargeBinary, Binary),
        (DataType::FixedSizeBinary(16), FixedSizeBinary { bytes: 16 }),
        (DataType::Dictionary(DataType::Int8.into(), DataType::Date32.into()), Date32),
        (DataType::new_list(DataType::Int32, true), List),
    ] {
        with_import(&new_null_array(&data_type, 5), 2, |column| {
            let column = column.unwrap();
            assert_eq!((column.data_type(), column.len(), column.null_count()), (expected, 3, 3));
            assert_eq!(column.binary_view().is_ok(), matches!(expected, Null | Utf8 | Binary | FixedSizeBinary { .. }));
            assert_eq!(column.list_elements().is_ok(), expected == List);
        });
    }
    for data_type in [
        DataType::Struct(vec![Field::new("a", DataType::Int32, true)].into()),
        DataType::Interval(arrow_schema::IntervalUnit::DayTime),
        DataType::Dictionary(DataType::Int8.into(), DataType::new_list(DataType::Int32, true).into()),
    ] {
        with_import(&new_null_array(&data_type, 1), 0, |column| {
            assert_eq!(column.unwrap_err().kind(), ErrorKind::Unsupported);
        });
    }
}

#[test]
fn a_list_gives_the_elements_that_its_rows_span() {
    let letters: ArrayRef = Arc::new(StringArray::from(vec!["-", "a", "b", "c", "d", "e", "f"]).slice(1, 6));
    let item = || Arc::new(Field::new_list_field(DataType::Utf8, true));
    let lists: [(ArrayRef, &str); 4] = [
        (
            Arc::new(ListArray::new(
                item(),
                arrow_buffer::OffsetBuffer::from_lengths([1, 0, 3]),
                letters.clone(),
                None,
            )),
            "bcd",
        ),
        (
            Arc::new(LargeListArray::new(
                item(),
                arrow_buffer::OffsetBuffer::from_lengths([4, 2]),
                letters.clone(),
                None,
            )),
            "ef",
        ),
        (Arc::new(FixedSizeListArray::new(item(), 2, letters.clone(), None)), "cdef"),
        (Arc::new(ListViewArray::new(item(), vec![0, 4, 6, 2].into(), vec![1, 1, 0, 1].into(), letters, None)), "cde"),
    ];
    for (list, expected) in lists {
        let elements =
            with_import(&list, 1, |list| strings(&list.unwrap().list_elements().unwrap().binary_view().unwrap()));
        assert_eq!(elements.into_iter().flatten().collect::<String>(), expected);
    }
}

/// An array made by hand, whose buffers all start at odd addresses. An empty buffer is NULL.
struct Handmade {
    schema: ArrowSchema,
    array: ArrowArray,
    _owned: (Vec<Vec<u8>>, Vec<*const c_void>),
}

impl Handmade {
    fn new(format: &'static CStr, length: i64, buffers: &[&[u8]]) -> Self {
        extern "C" fn never<T>(_: *mut T) {
            panic!("a borrowed array must not be released");
        }
        let padded: Vec<_> = buffers.iter().map(|buffer| [&[0], *buffer].concat()).collect();
        let pointer = |padded: &Vec<u8>| if padded.len() > 1 { padded[1..].as_ptr().cast() } else { ptr::null() };
        let mut pointers: Vec<_> = padded.iter().map(pointer).collect();
        // SAFETY: every field is an integer, a pointer or an optional function.
        let (schema, array) = unsafe { std::mem::zeroed() };
        let (n_buffers, buffers) = (buffers.len() as i64, pointers.as_mut_ptr());
        Self {
            schema: ArrowSchema { format: format.as_ptr(), release: Some(never), ..schema },
            array: ArrowArray { length, null_count: -1, n_buffers, buffers, release: Some(never), ..array },
            _owned: (padded, pointers),
        }
    }

    fn with(mut self, change: impl FnOnce(&mut ArrowSchema, &mut ArrowArray)) -> Self {
        change(&mut self.schema, &mut self.array);
        self
    }

    fn with_dictionary(self, entries: &mut Self) -> Self {
        self.with(|schema, array| (schema.dictionary, array.dictionary) = (&mut entries.schema, &mut entries.array))
    }

    fn strings(&self) -> Result<Vec<Option<String>>> {
        // SAFETY: the tests make each buffer as long as the array implies.
        Ok(strings(&unsafe { ArrowColumn::import(&self.schema, &self.array) }?.binary_view()?))
    }
}

fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_ne_bytes()).collect()
}

fn two_strings() -> Handmade {
    Handmade::new(c"u", 2, &[&[], &ints(&[0, 1, 3]), b"abc"])
}

#[test]
fn what_the_interface_allows_is_read() {
    assert_eq!(two_strings().strings().unwrap(), [Some("a".into()), Some("bc".into())]);
    assert_eq!(Handmade::new(c"u", 0, &[&[], &[], &[]]).strings().unwrap(), []);
    assert_eq!(Handmade::new(c"z", 1, &[&[], &ints(&[0, 0]), &[]]).strings().unwrap(), [Some(String::new())]);

    // Whatever lies under a null is ignored.
    let mut entries = two_strings();
    let encoded = Handmade::new(c"i", 2, &[&[0b10], &ints(&[-7, 1])]).with_dictionary(&mut entries);
    assert_eq!(encoded.strings().unwrap(), [None, Some("bc".into())]);
    assert_eq!(Handmade::new(c"vu", 1, &[&[0], &ints(&[99, 0, 5, -5]), &[]]).strings().unwrap(), [None]);
}

#[test]
fn a_malformed_array_is_an_error_that_names_the_cause() {
    let mut entries = two_strings();
    let view = |fields| Handmade::new(c"vu", 1, &[&[], &ints(fields), &[b'x'; 20], &20_i64.to_ne_bytes()]);
    let list = |offsets| Handmade::new(c"+l", 2, &[&[], &ints(offsets)]);
    let mut child = two_strings();
    let mut children = (&raw mut child.schema, &raw mut child.array);
    let mut adopt = |schema: &mut ArrowSchema, array: &mut ArrowArray| {
        (schema.n_children, schema.children, array.n_children, array.children) =
            (1, &mut children.0, 1, &mut children.1);
    };
    for (array, cause) in [
        (two_strings().with(|schema, _| schema.release = None), "schema has been released"),
        (two_strings().with(|_, array| array.release = None), "array has been released"),
        (two_strings().with(|schema, _| schema.format = ptr::null()), "no format"),
        (two_strings().with(|schema, _| schema.format = c"w:-1".as_ptr()), "\"w:-1\" is not supported"),
        (two_strings().with(|_, array| array.length = -1), "length -1"),
        (two_strings().with(|_, array| array.offset = i64::MAX), "cannot have offset"),
        (two_strings().with(|_, array| array.offset = i64::MAX / 2), "impossible size"),
        (two_strings().with(|_, array| array.n_buffers = 2), "has 2 buffers, but its type needs 3"),
        (two_strings().with(|_, array| array.buffers = ptr::null_mut()), "has 0 buffers"),
        (two_strings().with(|_, array| array.null_count = 1), "buffer 0 is NULL"),
        (two_strings().with(|schema, _| schema.dictionary = &mut entries.schema), "only one"),
        (two_strings().with_dictionary(&mut entries), "indices of type Utf8"),
        (Handmade::new(c"u", 1, &[&[], &ints(&[0, 3]), &[]]), "buffer 2 is NULL"),
        (Handmade::new(c"u", 1, &[&[], &ints(&[0, -3]), b"abc"]), "negative"),
        (Handmade::new(c"u", 2, &[&[], &ints(&[0, 9, 3]), b"abc"]), "value 0 lies at 0..9"),
        (Handmade::new(c"c", 1, &[&[], &[0xff]]).with_dictionary(&mut entries), "entry -1"),
        (view(&[13, 0, 1, 0]), "a buffer that does not exist"),
        (view(&[13, 0, 0, 8]), "8..21"),
        (view(&[-1, 0, 0, 0]), "negative"),
        (list(&[0, 1, 2]), "needs one child"),
        (list(&[0, 1, 3]).with(&mut adopt), "rows 0..3 of a child that has 2"),
        (list(&[0, 2, 1]).with(&mut adopt), "row 1 of an Arrow list ends before it starts"),
    ] {
        let failure = array.strings().unwrap_err();
        assert!(failure.message().contains(cause), "{cause}: {failure}");
    }
}
