//! Writes Thrift's compact protocol.

use std::collections::BTreeMap;

/// A value of Thrift's compact protocol.
#[derive(Clone)]
pub(crate) enum Thrift {
    Bool(bool),
    I32(i32),
    I64(i64),
    Binary(Vec<u8>),
    List(Vec<Thrift>),
    Struct(Fields),
}

pub(crate) type Fields = BTreeMap<i16, Thrift>;

pub(crate) fn fields<const N: usize>(fields: [(i16, Thrift); N]) -> Thrift {
    Thrift::Struct(fields.into())
}

/// A union that is set to an empty member.
pub(crate) fn tag(member: i16) -> Thrift {
    fields([(member, fields([]))])
}

pub(crate) fn binary(bytes: impl AsRef<[u8]>) -> Thrift {
    Thrift::Binary(bytes.as_ref().to_vec())
}

fn varint(mut value: u64, out: &mut Vec<u8>) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

impl Thrift {
    fn kind(&self) -> u8 {
        match self {
            Self::Bool(true) => 1,
            Self::Bool(false) => 2,
            Self::I32(_) => 5,
            Self::I64(_) => 6,
            Self::Binary(_) => 8,
            Self::List(_) => 9,
            Self::Struct(_) => 12,
        }
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Bool(_) => {}
            Self::I32(value) => Self::I64((*value).into()).write(out),
            Self::I64(value) => varint((value << 1 ^ value >> 63) as u64, out),
            Self::Binary(bytes) => {
                varint(bytes.len() as u64, out);
                out.extend(bytes);
            }
            Self::List(items) => {
                out.push((items.len().min(15) as u8) << 4 | items.first().map_or(12, Self::kind));
                if items.len() >= 15 {
                    varint(items.len() as u64, out);
                }
                for item in items {
                    // Outside a field, a boolean takes a byte.
                    out.extend(matches!(item, Self::Bool(_)).then(|| item.kind()));
                    item.write(out);
                }
            }
            Self::Struct(fields) => {
                let mut last = 0;
                for (&id, value) in fields {
                    if id - last <= 15 {
                        out.push(((id - last) as u8) << 4 | value.kind());
                    } else {
                        out.push(value.kind());
                        Self::I32(id.into()).write(out);
                    }
                    value.write(out);
                    last = id;
                }
                out.push(0);
            }
        }
    }
}
