//! A reader written from `docs/index-format.md` alone finds just the keys that each granule was given.

use std::collections::{BTreeMap, BTreeSet};

use pqskip::index::IndexKind;
use xxhash_rust::xxh64::xxh64;

use crate::stored::{FRAME_HEAD, head_start};
use crate::support::{Table, i64s};

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn fixed(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count).unwrap()
    }

    fn number(&mut self) -> u64 {
        let byte = u64::from(self.fixed(1)[0]);
        if byte < 0x80 { byte } else { byte & 0x7f | self.number() << 7 }
    }

    fn bytes(&mut self) -> &'a [u8] {
        let count = self.number() as usize;
        self.fixed(count)
    }

    /// An optional value is a list of none or one.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.number()).map(|_| item(self)).collect()
    }
}

struct Bits<'a>(&'a [u8], usize);

impl Bits<'_> {
    fn fixed(&mut self, count: u64) -> u64 {
        let bits = self.1..self.1 + count as usize;
        self.1 = bits.end;
        bits.rev().fold(0, |value, bit| value << 1 | u64::from(self.0[bit / 8] >> (bit % 8) & 1))
    }

    fn rice(&mut self, k: u64) -> u64 {
        let zeros = (0..).take_while(|_| self.fixed(1) == 0).count() as u64;
        (zeros << k) + self.fixed(k)
    }

    fn exp_golomb(&mut self, k: u64) -> u64 {
        let n = self.rice(0) + k;
        (1 << n) + self.fixed(n) - (1 << k)
    }

    fn below(&mut self, limit: u64) -> u64 {
        let n = u64::from(limit.ilog2());
        let (short, first) = ((2 << n) - limit, self.fixed(n));
        if first < short { first } else { 2 * first + self.fixed(1) - short }
    }

    fn members(&mut self, count: u64, size: u64) -> Vec<u64> {
        if count == 1 {
            return vec![self.below(size)];
        }
        let (listed, mut next) = (count.min(size - count), 0);
        let member = |_| {
            next += self.rice(((size - listed + listed / 2) / listed).ilog2().into()) + 1;
            next - 1
        };
        let members: Vec<_> = (0..listed).map(member).collect();
        if listed == count { members } else { (0..size).filter(|member| !members.contains(member)).collect() }
    }
}

fn universe(code: u8) -> u64 {
    let code = u64::from(code);
    (if code < 4 { code } else { (4 + code % 4) << (code / 4 - 1) }) << 15
}

/// The universe of each granule of a sidecar's one section, and its buckets.
fn read_head<'a>(sidecar: &'a [u8], table: &Table) -> (Vec<u64>, Vec<&'a [u8]>) {
    let mut head = Cursor(&sidecar[head_start(sidecar) + FRAME_HEAD..]);
    head.list(|schema| (schema.bytes(), schema.bytes(), (schema.number() == 2).then(|| schema.bytes())));
    let columns = head.list(|column| (column.list(Cursor::bytes), column.bytes(), column.fixed(8)));
    assert_eq!(columns, [(vec![&b"x"[..]], &b"bloom"[..], &1e-4_f64.to_le_bytes()[..])]);
    head.list(|file| {
        assert_eq!((file.bytes(), file.number()), (&[][..], table.bytes.len() as u64));
        assert_eq!((file.list(Cursor::number).len(), file.list(Cursor::bytes).len()), (1, 0));
        assert_eq!((file.fixed(8), file.number()), (&table.footer.hash().to_le_bytes()[..], 0));
        assert!(file.list(Cursor::number).into_iter().eq(table.groups.iter().map(|chunks| chunks[0].len() as u64)));
        file.list(|leaf| (leaf.number(), leaf.list(|hash| hash.fixed(8)), leaf.list(Cursor::number)));
    });
    assert_eq!((head.number(), head.number(), head.number(), head.fixed(4)), (1, 0, 0, &[0; 4][..]));
    assert_eq!((head.number() as usize, head.number()), (head_start(sidecar), 1));

    assert_eq!((head.bytes(), head.number(), head.list(Cursor::bytes)), (&b"values"[..], 1, vec![&b"x"[..]]));
    head.fixed(8);
    let parts = head.list(|part| (part.list(Cursor::number), part.number(), part.number() as usize));
    assert_eq!(parts, [(vec![0], 0, table.groups.len())]);
    let granules = head.list(|granule| (granule.number(), granule.number(), granule.fixed(2)[0]));
    assert!(
        granules
            .iter()
            .map(|granule| (granule.0, granule.1))
            .eq(table.footer.row_groups().map(|group| (group.first_row(), group.row_count())))
    );
    let (_cells, mut start) = (head.number(), head.number() as usize);
    let buckets = head.list(|block| {
        let bucket = &sidecar[start..block.number() as usize];
        assert_eq!(block.fixed(4), crc32c::crc32c(bucket).to_le_bytes());
        start += bucket.len();
        bucket
    });
    (granules.iter().map(|granule| universe(granule.2)).collect(), buckets)
}

#[test]
fn each_granule_has_the_slots_of_its_values_and_no_others() {
    // Values of their own; a few that are shared; and some in few, half, most and all of a class's granules.
    let own = (0..3).map(|group| Vec::from_iter(group * 10_000..group * 10_000 + 4_000));
    let nearly_own = (0..5).map(|group| Vec::from_iter(group * 990..group * 990 + 1_000));
    let shared = (0..12)
        .map(|group| (0..300).map(|n| if (n + group) % 12 <= n % 13 { n } else { -n - 1_000 * group }).collect());
    let groups: Vec<Vec<i64>> = own.chain(nearly_own).chain(shared).chain([vec![7]]).collect();
    let table = Table::new("optional int64 x;", groups.iter().map(|values| vec![i64s(values.clone())]).collect());
    let sidecar = table.index(&[(0, IndexKind::Bloom)], 1e-4);
    assert_eq!(sidecar[..FRAME_HEAD], [&b"PQSKIPIX\x02"[..], &[0; 15]].concat());

    let (universes, buckets) = read_head(&sidecar, &table);
    let mut classes: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    universes.iter().enumerate().for_each(|(granule, &universe)| classes.entry(universe).or_default().push(granule));
    let (mut slots, mut shapes) = (vec![BTreeSet::new(); groups.len()], BTreeSet::new());
    for (mut bucket, number) in buckets.iter().map(|bucket| Cursor(bucket)).zip(0..) {
        while !bucket.0.is_empty() {
            let (universe, granules) = classes.iter().nth(bucket.number() as usize).unwrap();
            let (mut bits, mut next) = (Bits(bucket.bytes(), 0), universe / buckets.len() as u64 * number);
            let (k, shape) = (bits.fixed(6), bits.fixed(6));
            shapes.insert(shape.min(2));
            for _ in 0..bits.exp_golomb(8) {
                let slot = next + bits.rice(k);
                let count = if shape < 2 { 1 } else { bits.exp_golomb(shape - 2) + 1 };
                for member in bits.members(count, granules.len() as u64) {
                    slots[granules[member as usize]].insert(slot);
                }
                next = slot + u64::from(shape != 1);
            }
        }
    }
    assert!(buckets.len() > 1 && shapes.len() == 3, "{shapes:?}");
    for ((values, universe), slots) in groups.iter().zip(universes).zip(slots) {
        let slot = |value: &i64| ((u128::from(xxh64(&value.to_le_bytes(), 0)) * u128::from(universe)) >> 64) as u64;
        assert_eq!(slots, values.iter().map(slot).collect());
    }
}
