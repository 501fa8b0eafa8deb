//! A reader for Thrift's compact protocol: it borrows, never allocates, and recurses to a fixed depth.
//!
//! Callers match on a field's id *and* type, and skip whatever else comes, as Thrift allows.

mod shape;

pub(crate) use shape::Shape;

use crate::Error;
use crate::error::error;

/// How deep a skipped value may nest. Parquet's own structs reach 8.
const MAX_DEPTH: u32 = 64;

/// A value's type on the wire. A boolean field carries its value in its type.
pub(crate) type Type = u8;
pub(crate) const TRUE: Type = 1;
pub(crate) const FALSE: Type = 2;
pub(crate) const I8: Type = 3;
const I16: Type = 4;
pub(crate) const I32: Type = 5;
pub(crate) const I64: Type = 6;
const DOUBLE: Type = 7;
pub(crate) const BINARY: Type = 8;
pub(crate) const LIST: Type = 9;
const SET: Type = 10;
const MAP: Type = 11;
pub(crate) const STRUCT: Type = 12;
const UUID: Type = 13;

/// Why bytes are not Thrift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Malformed {
    /// More bytes might complete the value.
    Truncated,
    LongList,
    BadInteger,
    BadType,
    TooDeep,
}

impl From<Malformed> for Error {
    fn from(malformed: Malformed) -> Self {
        match malformed {
            Malformed::Truncated => error!(Corrupt, "the bytes end in the middle of a Thrift value"),
            Malformed::LongList => error!(Corrupt, "a Thrift list claims more items than there are bytes"),
            Malformed::BadInteger => error!(Corrupt, "a Thrift integer is too large for its type"),
            Malformed::BadType => error!(Corrupt, "a Thrift value has an unknown type"),
            Malformed::TooDeep => error!(LimitExceeded, "Thrift values nest past the limit of {MAX_DEPTH} levels"),
        }
    }
}

type Result<T> = std::result::Result<T, Malformed>;

fn ignore(_: &[u8], _: u8) {}

#[derive(Clone)]
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    /// The bytes that have not been read.
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Reads a struct. `visit` gets each field's id and type, and must read or skip its value.
    #[inline]
    pub(crate) fn fields<E: From<Malformed>>(
        &mut self,
        mut visit: impl FnMut(&mut Self, i32, Type) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let mut id = 0i32;
        loop {
            let header = self.byte()?;
            if header & 0xf == 0 {
                return Ok(());
            }
            id = if header >> 4 == 0 { self.i32()? } else { id.saturating_add(i32::from(header >> 4)) };
            visit(self, id, header & 0xf)?;
        }
    }

    /// Reads a union of structs, skipping their contents. Gives the member's id if there is exactly one.
    pub(crate) fn union_tag(&mut self) -> Result<Option<i32>> {
        let (mut tag, mut members) = (None, 0usize);
        self.fields(|reader, id, kind| {
            tag = (kind == STRUCT).then_some(id);
            members += 1;
            reader.skip(kind)
        })?;
        Ok(tag.filter(|_| members == 1))
    }

    /// Reads a list's header and gives its length. A list of another type than `item` is skipped.
    pub(crate) fn list_of(&mut self, item: Type) -> Result<Option<usize>> {
        let (kind, length) = self.list_header()?;
        // Writers name a list of booleans by either of the two types.
        if kind == item || (kind, item) == (FALSE, TRUE) || length == 0 {
            return Ok(Some(length));
        }
        self.skip_items(kind, length, 0, &mut ignore)?;
        Ok(None)
    }

    #[inline(always)]
    pub(crate) fn byte(&mut self) -> Result<u8> {
        let (&byte, rest) = self.rest.split_first().ok_or(Malformed::Truncated)?;
        self.rest = rest;
        Ok(byte)
    }

    /// Reads an item of a list of booleans. Writers put 2 or 0 for false.
    pub(crate) fn bool_item(&mut self) -> Result<bool> {
        match self.byte()? {
            TRUE => Ok(true),
            FALSE | 0 => Ok(false),
            _ => Err(Malformed::BadType),
        }
    }

    #[inline]
    pub(crate) fn i32(&mut self) -> Result<i32> {
        i32::try_from(self.i64()?).map_err(|_| Malformed::BadInteger)
    }

    #[inline]
    pub(crate) fn i64(&mut self) -> Result<i64> {
        let zigzag = self.varint()?;
        Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    #[inline(always)]
    pub(crate) fn binary(&mut self) -> Result<&'a [u8]> {
        let length = self.varint()?;
        self.take(usize::try_from(length).map_err(|_| Malformed::BadInteger)?)
    }

    /// Skips a field's value.
    pub(crate) fn skip(&mut self, kind: Type) -> Result<()> {
        self.skip_value(kind, 0, &mut ignore)
    }

    /// Skips a field's value and gives its bytes, to be decoded later.
    pub(crate) fn raw(&mut self, kind: Type) -> Result<&'a [u8]> {
        let before = self.rest;
        self.skip(kind)?;
        Ok(&before[..before.len() - self.rest.len()])
    }

    #[inline(always)]
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let (taken, rest) = self.rest.split_at_checked(length).ok_or(Malformed::Truncated)?;
        self.rest = rest;
        Ok(taken)
    }

    #[inline(always)]
    fn varint(&mut self) -> Result<u64> {
        if let [byte @ ..0x80, rest @ ..] = self.rest {
            self.rest = rest;
            return Ok(u64::from(*byte));
        }
        // By value, so that the caller's bytes can stay in registers.
        let (value, rest) = self.clone().long_varint()?;
        self.rest = rest;
        Ok(value)
    }

    #[inline(never)]
    fn long_varint(mut self) -> Result<(u64, &'a [u8])> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok((value, self.rest));
            }
        }
        Err(Malformed::BadInteger)
    }

    #[inline(always)]
    fn list_header(&mut self) -> Result<(Type, usize)> {
        let header = self.byte()?;
        let length = if header >> 4 == 15 { self.varint()? } else { u64::from(header >> 4) };
        Ok((header & 0xf, self.item_count(length)?))
    }

    /// Every item takes at least a byte, so a count that passes is safe to loop over.
    #[inline(always)]
    fn item_count(&self, claimed: u64) -> Result<usize> {
        if claimed > self.rest.len() as u64 { Err(Malformed::LongList) } else { Ok(claimed as usize) }
    }

    /// `on_content` gets the content of each plain value, and the bits of those bytes that say where it ends.
    // Unoptimized, these two would make each level of `skip_nested` take kilobytes of stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn skip_value(&mut self, kind: Type, depth: u32, on_content: &mut impl FnMut(&[u8], u8)) -> Result<()> {
        match kind {
            I16 | I32 | I64 => {
                let before = self.rest;
                while self.byte()? >= 0x80 {}
                on_content(before.get(..before.len() - self.rest.len()).unwrap_or_default(), 0x80);
            }
            TRUE | FALSE => {}
            BINARY => on_content(self.binary()?, 0),
            _ => self.rest = skip_nested(self.rest, kind, depth + 1, on_content)?,
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn skip_items(
        &mut self,
        kind: Type,
        count: usize,
        depth: u32,
        on_content: &mut impl FnMut(&[u8], u8),
    ) -> Result<()> {
        // Outside a field, a boolean takes a byte.
        let kind = if matches!(kind, TRUE | FALSE) { I8 } else { kind };
        for _ in 0..count {
            self.skip_value(kind, depth, on_content)?;
        }
        Ok(())
    }
}

/// Skips a value that is not a plain integer or binary, and gives what follows it.
///
/// It takes the bytes by value so that they stay in registers.
fn skip_nested<'a>(
    bytes: &'a [u8],
    kind: Type,
    depth: u32,
    on_content: &mut impl FnMut(&[u8], u8),
) -> Result<&'a [u8]> {
    if depth > MAX_DEPTH {
        return Err(Malformed::TooDeep);
    }
    let mut reader = Reader::new(bytes);
    match kind {
        STRUCT => loop {
            let header = reader.byte()?;
            if header & 0xf == 0 {
                break;
            }
            if header >> 4 == 0 {
                reader.varint()?;
            }
            reader.skip_value(header & 0xf, depth, on_content)?;
        },
        LIST | SET => {
            let (item, count) = reader.list_header()?;
            reader.skip_items(item, count, depth, on_content)?;
        }
        MAP => {
            let claimed = reader.varint()?;
            let count = reader.item_count(claimed)?;
            let kinds = if count == 0 { 0 } else { reader.byte()? };
            for _ in 0..count {
                reader.skip_items(kinds >> 4, 1, depth, on_content)?;
                reader.skip_items(kinds & 0xf, 1, depth, on_content)?;
            }
        }
        I8 => on_content(reader.take(1)?, 0),
        DOUBLE => on_content(reader.take(8)?, 0),
        UUID => on_content(reader.take(16)?, 0),
        _ => return Err(Malformed::BadType),
    }
    Ok(reader.rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[rustfmt::skip]
    pub(super) const EVERY_TYPE: &[u8] = &[
        0x11,                                // 1: true
        0x13, 0xff,                          // 2: i8
        0x17, 0, 0, 0, 0, 0, 0, 0xf0, 0x3f,  // 3: double
        0x19, 0x21, 1, 2,                    // 4: list<bool>
        0x1b, 1, 0x81, 2, b'h', b'i', 1,     // 5: map<binary, bool>
        0x1b, 0,                             // 6: an empty map
        0x1c, 0x16, 0x80, 0x01, 0,           // 7: struct { 1: i64 }
        0x05, 0xd8, 0x04, 0xd7, 0x04,        // 300, in the long form: i32 -300
        0,
    ];

    #[test]
    fn reads_known_fields_and_skips_every_other_type() {
        let bytes = [EVERY_TYPE, &[0xaa]].concat();
        let mut reader = Reader::new(&bytes);
        let mut found = None;
        let read = reader.fields(|reader, id, kind| match (id, kind) {
            (300, I32) => reader.i32().map(|value| found = Some(value)),
            _ => reader.skip(kind),
        });
        assert_eq!((read, found, reader.rest()), (Ok(()), Some(-300), &[0xaa][..]));
        for length in 0..bytes.len() - 1 {
            assert!(Reader::new(&bytes[..length]).skip(STRUCT).is_err());
        }
    }

    #[test]
    fn refuses_what_would_exhaust_the_stack_or_the_clock() {
        assert_eq!(Reader::new(&[0x1c; 5000]).skip(STRUCT), Err(Malformed::TooDeep));
        assert_eq!(Reader::new(&[0xfc, 0xff, 0xff, 0xff, 0xff, 0x07]).skip(LIST), Err(Malformed::LongList));
        assert_eq!(Reader::new(&[0xff; 11]).i64(), Err(Malformed::BadInteger));
    }

    #[test]
    fn a_union_has_exactly_one_member() {
        assert_eq!(Reader::new(&[0x2c, 0, 0]).union_tag(), Ok(Some(2)));
        assert_eq!(Reader::new(&[0]).union_tag(), Ok(None));
        assert_eq!(Reader::new(&[0x1c, 0, 0x1c, 0, 0]).union_tag(), Ok(None));
    }
}
