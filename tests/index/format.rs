//! A reader written from `docs/formats.md` alone finds every value where that page says it is.

use pqskip::sbbf::Sbbf;
use xxhash_rust::xxh3::xxh3_64;
use xxhash_rust::xxh64::xxh64;

use crate::support::{ALL_KINDS, TAGS, Table, texts};

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn bytes(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count).unwrap()
    }

    fn fixed(&mut self, count: usize) -> u64 {
        self.bytes(count).iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
    }

    fn varint(&mut self) -> u64 {
        let byte = self.fixed(1);
        if byte < 0x80 { byte } else { byte & 0x7f | self.varint() << 7 }
    }
}

fn slot_width(blocks: u64, stripes: u64) -> u64 {
    let divisor = (1..=stripes).rfind(|&d| blocks.is_multiple_of(d) && stripes.is_multiple_of(d)).unwrap();
    (blocks + stripes - divisor).div_ceil(stripes)
}

fn hashes_of(content: u64, value: &[u8]) -> Vec<u64> {
    let lower = value.to_ascii_lowercase();
    let tokens = lower.split(|byte| !byte.is_ascii_alphanumeric()).filter(|token| !token.is_empty());
    match content {
        0 => vec![xxh64(value, 0)],
        1 => tokens.map(xxh3_64).collect(),
        _ => tokens.flat_map(|token| token.windows(if content == 2 { 3 } else { 8 })).map(xxh3_64).collect(),
    }
}

#[test]
fn a_sidecar_is_laid_out_as_documented() {
    let chunk = |rows: u64| texts((0..rows).map(|row| format!("Row {:010x}", xxh64(&row.to_le_bytes(), rows) >> 24)));
    let table = Table::of_text([chunk(1_700), vec![None], chunk(3), chunk(2_900), texts(["ß"])]);
    let sidecar = table.index(&ALL_KINDS.map(|kind| (0, kind)), 0.001);

    let mut file = Cursor(&sidecar);
    assert_eq!((file.bytes(8), file.fixed(4)), (&b"PQSKIPIX"[..], 1));
    let (checksum, length) = (file.fixed(4), file.fixed(8));
    let mut body = Cursor(file.bytes(length as usize));
    assert_eq!(u64::from(crc32c::crc32c(body.0)), checksum);
    let footer_length = Cursor(&table.bytes[table.bytes.len() - 8..]).fixed(4) as usize;
    let footer = &table.bytes[table.bytes.len() - 8 - footer_length..][..footer_length];
    assert_eq!((body.varint(), body.fixed(8)), (table.bytes.len() as u64, xxh3_64(footer)));
    assert_eq!((body.fixed(1), body.varint(), body.fixed(1)), (1, 2 * TAGS.mtime_ms.unwrap() as u64, 0));

    let (salt, mut blocks) = (body.fixed(4) as u32, Vec::new());
    for (page, number) in file.0.chunks(1028).zip(0..) {
        assert_eq!(page[1024..], crc32c::crc32c_append(salt ^ number, &page[..1024]).max(1).to_le_bytes());
        blocks.extend(page[..1024].chunks(32));
    }

    let mut start = 0;
    assert_eq!(body.varint(), 4);
    for content in 0..4 {
        assert_eq!([body.varint(), body.varint(), body.varint(), body.varint()], [0, content, 1, 1]);
        assert_eq!((body.bytes(1), f64::from_bits(body.fixed(8))), (&b"x"[..], 0.001));
        let stripe_bits = body.fixed(1);
        assert!(stripe_bits > 0 && body.varint() == 5);
        let sizes = [0, 1, 2, 3, 4].map(|row_group| {
            let (is_indexed, size, folds) = (body.fixed(1), body.varint(), body.fixed(1));
            assert_eq!((is_indexed, folds), (1, u64::from(row_group == 4 && content > 0)));
            size
        });
        let widths = sizes.map(|size| slot_width(size, 1 << stripe_bits));
        let stripe_width: u64 = widths.iter().sum();
        for (row_group, chunks) in table.groups.iter().enumerate() {
            for hash in chunks[0].iter().flatten().flat_map(|value| hashes_of(content, value)) {
                let (stripe, size) = (hash >> (64 - stripe_bits), sizes[row_group]);
                let slot = start + stripe * stripe_width + widths[..row_group].iter().sum::<u64>();
                let block = slot + (((hash >> 32) * size) >> 32) - ((stripe * size) >> stripe_bits);
                assert!(Sbbf::from_bitset(blocks[block as usize].to_vec().into()).unwrap().check_hash(hash));
            }
        }
        start += stripe_width << stripe_bits;
    }
    assert!(body.0.is_empty() && blocks.len() as u64 == start.next_multiple_of(32));
}
