//! Every layout of a binary view gives the same values, and refuses bounds that do not hold.

use std::cmp::Ordering;

use pqskip::text::TokenFilter;
use pqskip::values::BinaryView;
use pqskip::{ErrorKind, Result};

/// The third value is null. Wherever a layout allows it, its place is out of bounds.
const VALUES: [Option<&[u8]>; 4] = [Some(b"GET"), Some(b""), None, Some(b"\xffPOST")];
const VALIDITY: Option<&[u8]> = Some(&[0b1011]);

fn every_layout() -> Vec<BinaryView<'static>> {
    let dictionary =
        BinaryView::from_slices(&[b"\xffPOST", b"unused", b"", b"GET", b"null"], Some(&[0b01111])).unwrap();
    let views = [
        BinaryView::from_slices(&[b"GET", b"", b"hidden", b"\xffPOST"], VALIDITY),
        BinaryView::from_buffers(&[b"-\xffPOST", b"GET-"], &[1, 0, 9, 0], &[0, 6, 9, 1], &[3, 6, 0, 6], VALIDITY),
        BinaryView::from_ranges(b"\xffPOST-GET", &[6, 2, 99, 0], &[9, 2, 7, 5], VALIDITY),
        BinaryView::from_offsets32(b"-GET??\xffPOST-", &[1, 4, 4, 6, 11], VALIDITY),
        BinaryView::from_offsets64(b"-GET??\xffPOST-", &[1, 4, 4, 6, 11], VALIDITY),
        BinaryView::from_dictionary(dictionary.clone(), &[3, 2, 99, 0], VALIDITY),
        BinaryView::from_dictionary(dictionary, &[3, 2, 4, 0], None),
    ];
    views.map(Result::unwrap).into()
}

fn kind<T: std::fmt::Debug>(result: Result<T>) -> ErrorKind {
    result.unwrap_err().kind()
}

#[test]
fn every_layout_gives_the_values() {
    for view in every_layout() {
        assert_eq!((view.len(), view.null_count()), (4, 1));
        for (index, value) in VALUES.into_iter().enumerate() {
            let bytes = value.unwrap_or_default();
            assert_eq!(view.get(index).unwrap(), value);
            assert_eq!(view.buffer(index).unwrap()[view.start(index).unwrap()..view.end(index).unwrap()], *bytes);
            assert_eq!(view.length(index).unwrap(), bytes.len());
            assert_eq!(view.to_vec(index).unwrap(), bytes);
        }
        let orders = [0, 1, 2, 3].map(|index| view.compare(index, b"GET").unwrap());
        assert_eq!(orders, [Ordering::Equal, Ordering::Less, Ordering::Less, Ordering::Greater]);
    }
}

#[test]
fn values_stay_in_place() {
    let data = b"aabbcc-".to_vec();
    let view = BinaryView::from_fixed(&data, 2, 3, Some(&[0b101])).unwrap();
    assert_eq!(view.get(2).unwrap().unwrap().as_ptr_range(), data[4..6].as_ptr_range());
    assert_eq!((view.get(1).unwrap(), view.length(1).unwrap()), (None, 0));
    assert_eq!(BinaryView::from_fixed(&[], 0, 5, None).unwrap().get(4).unwrap(), Some(&[][..]));
    assert!(BinaryView::from_offsets32(&[], &[], None).unwrap().is_empty());
}

#[test]
fn a_copy_fits_or_writes_nothing() {
    for view in every_layout() {
        let mut destination = *b".....";
        for offset in [3, 6, usize::MAX] {
            assert_eq!(kind(view.copy_to(0, &mut destination, offset)), ErrorKind::OutOfRange);
        }
        assert_eq!(view.copy_to(2, &mut destination, 5).unwrap(), 0);
        assert_eq!(&destination, b".....");
        assert_eq!(view.copy_to(0, &mut destination, 2).unwrap(), 3);
        assert_eq!(&destination, b"..GET");
    }
}

#[test]
fn an_index_out_of_range_is_an_error() {
    for view in every_layout() {
        for index in [4, usize::MAX] {
            let kinds = [
                kind(view.get(index)),
                kind(view.buffer(index)),
                kind(view.start(index)),
                kind(view.end(index)),
                kind(view.length(index)),
                kind(view.copy_to(index, &mut [0; 9], 0)),
                kind(view.compare(index, b"")),
                kind(view.to_vec(index)),
            ];
            assert_eq!(kinds, [ErrorKind::OutOfRange; 8]);
        }
    }
}

#[test]
fn bounds_are_checked_when_the_view_is_made() {
    let two = || BinaryView::from_slices(&[b"a", b"b"], None).unwrap();
    let encoded = BinaryView::from_dictionary(two(), &[0], None).unwrap();
    for (view, cause) in [
        (
            BinaryView::from_buffers(&[b"abc"], &[0, 1], &[0, 0], &[0, 0], None),
            "value 1 lies in a buffer that does not",
        ),
        (BinaryView::from_buffers(&[b"abc", b"d"], &[1], &[0], &[2], None), "0..2, which is no range of its 1-byte"),
        (BinaryView::from_buffers(&[b"abc"], &[], &[0], &[2], None), "1 starts but 0 buffer indices"),
        (BinaryView::from_ranges(b"abc", &[2], &[1], None), "value 0 lies at 2..1"),
        (BinaryView::from_ranges(b"abc", &[0], &[], None), "1 starts but 0 ends"),
        (BinaryView::from_offsets32(b"abc", &[0, 3, 4], None), "value 1 lies at 3..4"),
        (BinaryView::from_offsets32(b"abc", &[-1, 2], None), "negative"),
        (BinaryView::from_offsets64(b"abc", &[0, i64::MIN], None), "negative"),
        (BinaryView::from_fixed(b"abc", 2, 2, None), "do not fit in 3 bytes"),
        (BinaryView::from_fixed(b"abc", usize::MAX / 2 + 1, 2, None), "do not fit in 3 bytes"),
        (BinaryView::from_fixed(&[0; 9], 1, 9, Some(&[0xff])), "9 values need 2"),
        (BinaryView::from_dictionary(two(), &[1, 2], None), "value 1 is entry 2 of a dictionary that has 2"),
        (BinaryView::from_dictionary(encoded, &[0], None), "cannot be dictionary-encoded"),
    ] {
        let failure = view.unwrap_err();
        assert!(failure.message().contains(cause), "{failure}");
    }
}

#[test]
fn the_example_in_the_docs_runs() -> Result<()> {
    let view = BinaryView::from_offsets32(b"GETPOST", &[0, 3, 7], None)?;
    let mut filter = TokenFilter::new(2, 0.001)?;
    filter.add_view(&view)?;
    assert!(filter.check(b"post"));
    Ok(())
}
