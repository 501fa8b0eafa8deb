//! A bucket: for each class, the slots that are taken, and the members that hold each.
//!
//! Where slots are shared, each one's members are coded by their own density. A slot that most members hold lists
//! the others, so one that is everywhere takes a few bits.

use std::ops::Range;

use super::bits::{Below, BitReader, BitWriter, rice_parameter};
use super::classes::Class;
use crate::error::error;
use crate::{Result, memory, stored};

const PARAMETER_BITS: u32 = 6;
const SHAPE_BITS: u32 = 6;
const ENTRIES_ORDER: u32 = 8;

/// Each entry is a slot and one member, and no slot comes twice.
const SINGLE: u32 = 0;
/// The same, but a slot comes once for each of its members.
const REPEATING: u32 = 1;
/// Each entry is a slot, a count and members. The shape less this is the order of the counts' code.
const COUNTED: u32 = 2;

/// Keeps its buffers from one bucket to the next.
#[derive(Default)]
pub(crate) struct BucketWriter {
    bits: Vec<u8>,
}

impl BucketWriter {
    /// Appends the part of a bucket that is class `number`'s. `cells` rise strictly, and lie at `positions`.
    pub(crate) fn write(
        &mut self,
        out: &mut Vec<u8>,
        (number, class): (usize, &Class),
        positions: &Range<u64>,
        cells: &[u64],
    ) -> Result<()> {
        let Some(&last) = cells.last() else { return Ok(()) };
        let (member_bits, size) = (class.member_bits(), class.granules.len() as u64);
        let (slot_of, member_of) = (|cell: u64| cell >> member_bits, |cell: u64| cell & ((1 << member_bits) - 1));
        let repeats = cells.iter().zip(&cells[1..]).filter(|&(&a, &b)| slot_of(a ^ b) == 0).count();
        let slots = cells.len() - repeats;
        let by_slot = || cells.chunk_by(|&a, &b| slot_of(a ^ b) == 0);
        let (shape, entries) = if repeats == 0 {
            (SINGLE, slots)
        } else if repeats <= slots / 16 {
            (REPEATING, cells.len())
        } else {
            (COUNTED + count_order(by_slot().map(<[u64]>::len), slots), slots)
        };

        let (mut next, step) = (class.universe.slots_at(positions).start, u64::from(shape != REPEATING));
        let gaps = slot_of(last) - next - step * (entries as u64 - 1);
        let parameter = rice_parameter(gaps, entries as u64);
        // No gap, count or member takes 100 bits, if the zeros of the Rice codes are shared out evenly.
        let mut writer = BitWriter::new(&mut self.bits, 300 * (1 + cells.len() as u64))?;
        writer.put(parameter.into(), PARAMETER_BITS);
        writer.put(shape.into(), SHAPE_BITS);
        writer.exp_golomb(entries as u64, ENTRIES_ORDER);

        let one_member = Below::new(size);
        if shape < COUNTED {
            for &cell in cells {
                writer.rice(slot_of(cell) - next, parameter);
                writer.below(member_of(cell), one_member);
                next = slot_of(cell) + step;
            }
        } else {
            for cells in by_slot() {
                writer.rice(slot_of(cells[0]) - next, parameter);
                writer.exp_golomb(cells.len() as u64 - 1, shape - COUNTED);
                match *cells {
                    [only] => writer.below(member_of(only), one_member),
                    _ => write_members(&mut writer, cells.iter().map(|&cell| member_of(cell)), size),
                }
                next = slot_of(cells[0]) + step;
            }
        }
        let bits = writer.finish();
        stored::append(out, &(number, bits.len()))?;
        memory::extend(out, bits)
    }
}

/// The order of the code that suits these counts of members: the mean of their logarithms.
fn count_order(counts: impl Iterator<Item = usize>, slots: usize) -> u32 {
    ((counts.map(|count| count.ilog2() as usize).sum::<usize>() + slots / 4) / slots) as u32
}

/// How many members a slot lists, with which Rice parameter, and whether they are those that lack it.
#[inline(always)]
fn listing(count: u64, size: u64) -> (u64, u32, bool) {
    let listed = count.min(size - count);
    (listed, rice_parameter(size - listed, listed.max(1)), listed < count)
}

#[inline(always)]
fn write_members(writer: &mut BitWriter<'_>, members: impl ExactSizeIterator<Item = u64>, size: u64) {
    let (_, parameter, lists_others) = listing(members.len() as u64, size);
    let mut next = 0;
    let mut list = |member: u64| {
        writer.rice(member - next, parameter);
        next = member + 1;
    };
    if lists_others {
        let mut unseen = 0;
        for member in members.chain([size]) {
            (unseen..member).for_each(&mut list);
            unseen = member + 1;
        }
    } else {
        members.for_each(list);
    }
}

/// What a reader wants of a slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interest {
    Members,
    Nothing,
    /// Nothing of it, or of the class's later slots.
    NoMore,
}

/// Gives `visit` the bits of each class that has any in a bucket.
pub(crate) fn read_bucket(
    mut bucket: &[u8],
    classes: &[Class],
    positions: &Range<u64>,
    mut visit: impl FnMut(usize, ClassBits<'_>) -> Result<()>,
) -> Result<()> {
    let mut least = 0;
    while !bucket.is_empty() {
        let (number, bits): (usize, &[u8]);
        ((number, bits), bucket) = stored::take(bucket)?;
        let class = classes.get(number).filter(|_| number >= least).ok_or_else(malformed)?;
        visit(
            number,
            ClassBits { bits, slots: class.universe.slots_at(positions), size: class.granules.len() as u64 },
        )?;
        least = number + 1;
    }
    Ok(())
}

fn malformed() -> crate::Error {
    error!(Corrupt, "a bucket of the index does not decode")
}

/// One class's part of a bucket.
pub(crate) struct ClassBits<'a> {
    bits: &'a [u8],
    slots: Range<u64>,
    size: u64,
}

impl ClassBits<'_> {
    /// Gives `visit` each slot that `interest` wants, with each of its members. Slots never fall.
    #[inline(always)]
    pub(crate) fn read(
        self,
        mut interest: impl FnMut(u64) -> Interest,
        mut visit: impl FnMut(u64, usize) -> Result<()>,
    ) -> Result<()> {
        let (mut reader, size) = (BitReader::new(self.bits, 0), self.size);
        let (parameter, shape) = (reader.take(PARAMETER_BITS) as u32, reader.take(SHAPE_BITS) as u32);
        let (mut next, one_member) = (self.slots.start, Below::new(size));
        for _ in 0..reader.exp_golomb(ENTRIES_ORDER).ok_or_else(malformed)? {
            let slot = reader.rice(parameter).map(|gap| next + gap).filter(|&slot| slot < self.slots.end);
            let slot = slot.ok_or_else(malformed)?;
            next = slot + u64::from(shape != REPEATING);
            let is_wanted = match interest(slot) {
                Interest::NoMore => break,
                interest => interest == Interest::Members,
            };
            let more = if shape < COUNTED { Some(0) } else { reader.exp_golomb(shape - COUNTED) };
            let count = 1 + more.filter(|&more| more < size).ok_or_else(malformed)?;
            if count == 1 {
                let member = reader.below(one_member);
                if is_wanted {
                    visit(slot, member as usize)?;
                }
                continue;
            }

            let (listed, parameter, lists_others) = listing(count, size);
            let mut unseen = 0;
            for _ in 0..listed {
                let member = reader.rice(parameter).map(|gap| unseen + gap).filter(|&member| member < size);
                let member = member.ok_or_else(malformed)?;
                if is_wanted && lists_others {
                    (unseen..member).try_for_each(|member| visit(slot, member as usize))?;
                } else if is_wanted {
                    visit(slot, member as usize)?;
                }
                unseen = member + 1;
            }
            if is_wanted && lists_others {
                (unseen..size).try_for_each(|member| visit(slot, member as usize))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::prelude::*;

    use super::super::classes::{Universe, positions_of};
    use super::*;

    #[test]
    fn cells_read_back_at_every_density() {
        let (mut rng, mut writer) = (StdRng::seed_from_u64(1), BucketWriter::default());
        for _ in 0..500 {
            let universe = Universe::holding(2f64.powi(rng.random_range(0..56)), 0.5, 64);
            let classes = [Class { universe, granules: vec![0; rng.random_range(1..100)] }];
            let (class, positions) = (&classes[0], positions_of(3, rng.random_range(2..=15)));
            let (mut expected, shared) = (BTreeSet::new(), rng.random::<f64>().powi(4));
            for _ in 0..rng.random_range(1..80) {
                let slot = rng.random_range(universe.slots_at(&positions));
                let density = if rng.random_bool(shared) { rng.random_range(0.0..1.2f64).min(1.0) } else { 0.0 };
                expected.insert((slot, rng.random_range(0..class.granules.len())));
                expected.extend((0..class.granules.len()).filter(|_| rng.random_bool(density)).map(|m| (slot, m)));
            }
            let cells = expected.iter().map(|&(slot, member)| slot << class.member_bits() | member as u64);
            let (mut bucket, mut read) = (Vec::new(), Vec::new());
            writer.write(&mut bucket, (0, class), &positions, &cells.collect::<Vec<_>>()).unwrap();
            let mut note = |slot, member| memory::push(&mut read, (slot, member));
            read_bucket(&bucket, &classes, &positions, |_, bits| bits.read(|_| Interest::Members, &mut note)).unwrap();
            assert_eq!(read, Vec::from_iter(expected));
        }
    }
}
