//! Footers written field by field, to say what no sound writer would. Field numbers are those of parquet.thrift.
//!
//! The files have filters, page indexes and a footer, but no data: a pruner reads none.

mod pages;
mod thrift;

use parquet::bloom_filter::Sbbf;
use pqskip::Bytes;
use pqskip::values::PhysicalType;

pub(crate) use pages::Pages;
pub(crate) use thrift::{Fields, Thrift, binary, fields, tag};

/// A `SchemaElement`, optional unless it is told otherwise.
#[derive(Clone)]
pub(crate) struct Element(Fields);

impl Element {
    pub(crate) fn leaf(name: &str, physical: PhysicalType) -> Self {
        Self([(1, Thrift::I32(physical as i32)), (3, Thrift::I32(1)), (4, binary(name))].into())
    }

    pub(crate) fn fixed(name: &str, length: i32) -> Self {
        Self::leaf(name, PhysicalType::FixedLenByteArray).with(2, Thrift::I32(length))
    }

    pub(crate) fn group(name: &str, children: i32) -> Self {
        Self([(3, Thrift::I32(1)), (4, binary(name)), (5, Thrift::I32(children))].into())
    }

    pub(crate) fn with(mut self, id: i16, value: Thrift) -> Self {
        self.0.insert(id, value);
        self
    }

    pub(crate) fn repeated(self) -> Self {
        self.with(3, Thrift::I32(2))
    }

    /// With a legacy `ConvertedType`.
    pub(crate) fn converted(self, converted: parquet::basic::ConvertedType) -> Self {
        self.with(6, Thrift::I32(converted as i32))
    }

    pub(crate) fn decimal(self, precision: i32, scale: i32) -> Self {
        self.with(10, fields([(5, fields([(1, Thrift::I32(scale)), (2, Thrift::I32(precision))]))]))
    }
}

/// A column chunk, with one value for each row unless it is told otherwise.
#[derive(Clone, Default)]
pub(crate) struct Chunk {
    /// Fields of `ColumnChunk`, `ColumnMetaData` and `Statistics`. They replace those that would be derived.
    outer: Fields,
    metadata: Fields,
    statistics: Fields,
    filter: Option<Vec<u8>>,
    omits_filter_length: bool,
    pages: Option<Pages>,
}

impl Chunk {
    /// With these bounds, and no nulls.
    pub(crate) fn from(min: impl AsRef<[u8]>, max: impl AsRef<[u8]>) -> Self {
        Self::default().statistic(6, binary(min)).statistic(5, binary(max)).nulls(0)
    }

    pub(crate) fn legacy_from(min: impl AsRef<[u8]>, max: impl AsRef<[u8]>) -> Self {
        Self::default().statistic(2, binary(min)).statistic(1, binary(max)).nulls(0)
    }

    /// With a filter of these PLAIN values, and no statistics.
    pub(crate) fn holding<T: AsRef<[u8]>>(values: impl IntoIterator<Item = T>) -> Self {
        Self::default().filter(filter(1024, values))
    }

    pub(crate) fn filter(self, header_and_bitset: Vec<u8>) -> Self {
        Self { filter: Some(header_and_bitset), ..self }
    }

    pub(crate) fn pages(self, pages: Pages) -> Self {
        Self { pages: Some(pages), ..self }
    }

    pub(crate) fn without_filter_length(self) -> Self {
        Self { omits_filter_length: true, ..self }
    }

    pub(crate) fn nulls(self, count: i64) -> Self {
        self.statistic(3, Thrift::I64(count))
    }

    pub(crate) fn nans(self, count: i64) -> Self {
        self.statistic(9, Thrift::I64(count))
    }

    pub(crate) fn exact(self, is_exact: bool) -> Self {
        self.statistic(7, Thrift::Bool(is_exact)).statistic(8, Thrift::Bool(is_exact))
    }

    pub(crate) fn statistic(mut self, id: i16, value: Thrift) -> Self {
        self.statistics.insert(id, value);
        self
    }

    pub(crate) fn metadata(mut self, id: i16, value: Thrift) -> Self {
        self.metadata.insert(id, value);
        self
    }

    pub(crate) fn outer(mut self, id: i16, value: Thrift) -> Self {
        self.outer.insert(id, value);
        self
    }

    fn write(&self, physical: &Thrift, rows: i64, file: &mut Vec<u8>) -> Thrift {
        let mut metadata = Fields::from([
            (1, physical.clone()),
            (2, Thrift::List(vec![Thrift::I32(0)])),
            (5, Thrift::I64(rows)),
            (12, Thrift::Struct(self.statistics.clone())),
        ]);
        if let Some(filter) = &self.filter {
            metadata.insert(14, Thrift::I64(file.len() as i64));
            metadata.extend((!self.omits_filter_length).then_some((15, Thrift::I32(filter.len() as i32))));
            file.extend(filter);
        }
        let mut outer = Fields::new();
        if let Some(pages) = &self.pages {
            pages.write(file, &mut outer, &mut metadata);
        }
        metadata.extend(self.metadata.clone());
        outer.insert(3, Thrift::Struct(metadata));
        outer.extend(self.outer.clone());
        Thrift::Struct(outer)
    }
}

/// The bitset that the parquet crate makes of `values`, in any number of blocks.
pub(crate) fn bitset<T: AsRef<[u8]>>(bytes: usize, values: impl IntoIterator<Item = T>) -> Vec<u8> {
    let mut filter = Sbbf::new(&vec![0; bytes / 32 * 32]);
    values.into_iter().for_each(|value| filter.insert(value.as_ref()));
    let mut bitset = Vec::new();
    filter.write_bitset(&mut bitset).unwrap();
    bitset.resize(bytes, 0);
    bitset
}

/// A header, with `changes` to its fields, and then `bitset`.
pub(crate) fn with_header<const N: usize>(bitset: &[u8], changes: [(i16, Thrift); N]) -> Vec<u8> {
    let usual = [(1, Thrift::I32(bitset.len() as i32)), (2, tag(1)), (3, tag(1)), (4, tag(1))];
    let mut bytes = Vec::new();
    Thrift::Struct(usual.into_iter().chain(changes).collect()).write(&mut bytes);
    [&bytes, bitset].concat()
}

pub(crate) fn filter<T: AsRef<[u8]>>(bytes: usize, values: impl IntoIterator<Item = T>) -> Vec<u8> {
    with_header(&bitset(bytes, values), [])
}

/// A file whose leaves all have the type-defined order, unless it is told otherwise.
#[derive(Clone)]
pub(crate) struct File {
    top_level_fields: i32,
    elements: Vec<Element>,
    row_groups: Vec<(i64, Vec<Chunk>)>,
    order: Option<i16>,
    changes: Fields,
}

impl File {
    /// `elements` are the schema without its root, depth first.
    pub(crate) fn new(top_level_fields: i32, elements: impl IntoIterator<Item = Element>) -> Self {
        let elements = elements.into_iter().collect();
        Self { top_level_fields, elements, row_groups: Vec::new(), order: Some(1), changes: Fields::new() }
    }

    /// One column, with a row group of ten rows for each chunk.
    pub(crate) fn of(column: Element, chunks: impl IntoIterator<Item = Chunk>) -> Self {
        chunks.into_iter().fold(Self::new(1, [column]), |file, chunk| file.row_group(10, [chunk]))
    }

    pub(crate) fn row_group(mut self, rows: i64, chunks: impl IntoIterator<Item = Chunk>) -> Self {
        self.row_groups.push((rows, chunks.into_iter().collect()));
        self
    }

    /// The member of `ColumnOrder` for every leaf, or none.
    pub(crate) fn order(self, order: Option<i16>) -> Self {
        Self { order, ..self }
    }

    pub(crate) fn created_by(self, writer: &str) -> Self {
        self.with(6, binary(writer))
    }

    /// Sets a field of `FileMetaData`.
    pub(crate) fn with(mut self, id: i16, value: Thrift) -> Self {
        self.changes.insert(id, value);
        self
    }

    pub(crate) fn bytes(&self) -> Bytes {
        let mut file = b"PAR1".to_vec();
        let types: Vec<_> = self.elements.iter().filter_map(|element| element.0.get(&1)).collect();
        let row_groups = self.row_groups.iter().map(|(rows, chunks)| {
            let chunks = chunks.iter().zip(&types).map(|(chunk, physical)| chunk.write(physical, *rows, &mut file));
            fields([(1, Thrift::List(chunks.collect())), (3, Thrift::I64(*rows))])
        });
        let root = Element::group("schema", self.top_level_fields);
        let schema = [&root].into_iter().chain(&self.elements).map(|element| Thrift::Struct(element.0.clone()));
        let mut footer = Fields::from([
            (1, Thrift::I32(2)),
            (2, Thrift::List(schema.collect())),
            (4, Thrift::List(row_groups.collect())),
        ]);
        footer.extend(self.order.map(|order| (7, Thrift::List(vec![tag(order); types.len()]))));
        footer.extend(self.changes.clone());

        let start = file.len();
        Thrift::Struct(footer).write(&mut file);
        file.extend(((file.len() - start) as u32).to_le_bytes());
        file.extend(b"PAR1");
        file.into()
    }
}

/// The optional INT64 column `x`.
pub(crate) fn x() -> Element {
    Element::leaf("x", PhysicalType::Int64)
}

/// The PLAIN bytes of an INT64.
pub(crate) fn long(value: i64) -> [u8; 8] {
    value.to_le_bytes()
}

/// The column `x`, as a list of INT64 in the standard three levels.
pub(crate) fn list_of_longs() -> File {
    let list = Element::group("x", 1).converted(parquet::basic::ConvertedType::LIST);
    File::new(1, [list, Element::group("list", 1).repeated(), Element::leaf("element", PhysicalType::Int64)])
}
