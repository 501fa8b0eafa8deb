//! Merges the keys of granules, held in memory or stored in sections, into the buckets of one section.
//!
//! It takes a slice of the range of keys at a time, from every input, which is small enough to sort in the cache.

use std::collections::VecDeque;
use std::ops::Range;

use crate::index::block::{BlockPlace, BlockReader, checksum};
use crate::index::catalog::{Block, MAX_BLOCK_BYTES, Section};
use crate::index::coding::{
    BucketWriter, Class, Interest, ListCursor, MAX_BUCKET_BITS, SlotList, Sorter, positions_of, read_bucket,
};
use crate::push::Inbox;
use crate::{Result, limits, memory};

/// A lookup reads and decodes a whole bucket, and the manifest lists them all.
const BUCKET_BYTES: u64 = 8 << 10;
const SLICE_CELLS: u64 = 1 << 15;
/// Each slice visits every input, which has to be worth its while.
const SLICE_CELLS_PER_INPUT: u64 = 32;
/// The inputs share this much for reading ahead.
const READ_AHEAD_BYTES: u64 = 32 << 20;

/// Where the keys of a new section's granules are.
#[derive(Default)]
pub(crate) struct KeyInputs {
    /// A granule may have any number.
    lists: Vec<(u32, SlotList)>,
    sections: Vec<StoredInput>,
    /// About how large the result is.
    bytes: u64,
    cells: u64,
}

struct StoredInput {
    classes: Vec<Class>,
    blocks: Vec<BlockPlace>,
    /// What each of its granules becomes.
    granules: Vec<Option<u32>>,
}

impl KeyInputs {
    pub(crate) fn add_list(&mut self, granule: u32, list: SlotList) -> Result<()> {
        self.bytes += list.bytes();
        self.cells += list.len();
        memory::push(&mut self.lists, (granule, list))
    }

    /// Adds those of a section's granules that have a new number. They keep their universes.
    pub(crate) fn add_section(&mut self, source: u64, section: &Section, granules: Vec<Option<u32>>) {
        let kept = granules.iter().flatten().count();
        if kept > 0 {
            self.bytes = self.bytes.saturating_add(section.bytes_of(kept));
            self.cells = self.cells.saturating_add(section.cells / granules.len() as u64 * kept as u64);
            let (classes, blocks) = (section.classes(), section.block_places(source).collect());
            self.sections.push(StoredInput { classes, blocks, granules });
        }
    }
}

/// A granule's class in the new section, and which member it is.
#[derive(Clone, Copy, Default)]
struct Place {
    class: u32,
    member: u32,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Progress {
    /// It has asked the inbox.
    Waiting,
    Going,
    Done,
}

pub(crate) struct KeyMerge {
    classes: Vec<Class>,
    lists: Vec<(Place, ListCursor)>,
    sections: Vec<SectionCursor>,
    bucket_bits: u32,
    slice_bits: u32,
    next_slice: usize,
    /// The slice's, by class.
    cells: Vec<Vec<u64>>,
    sorter: Sorter,
    writer: BucketWriter,
}

impl KeyMerge {
    /// Starts the buckets of `section`, which has its granules.
    pub(crate) fn new(section: &Section, inputs: KeyInputs) -> Result<Self> {
        let KeyInputs { mut lists, sections, bytes, cells } = inputs;
        let classes = section.classes();
        let mut places = memory::filled(Place::default(), section.granules.len())?;
        for (granules, class) in classes.iter().map(|class| &class.granules).zip(0..) {
            granules.iter().zip(0..).for_each(|(&granule, member)| places[granule as usize] = Place { class, member });
        }

        let bits_for = |count: u64| count.min(1 << MAX_BUCKET_BITS).next_power_of_two().ilog2();
        // Keys that are everywhere take no room, but a merge has to hold their cells.
        let bucket_bits = bits_for(bytes.div_ceil(BUCKET_BYTES.max(2 * bytes.isqrt())).max(cells / SLICE_CELLS));
        let slice_cells = SLICE_CELLS.max(SLICE_CELLS_PER_INPUT * lists.len() as u64);
        let window = (READ_AHEAD_BYTES / sections.len().max(1) as u64).min(BlockReader::WINDOW_BYTES);
        lists.sort_by_key(|&(granule, _)| granule);
        Ok(Self {
            lists: lists.into_iter().map(|(granule, list)| (places[granule as usize], list.into_cursor())).collect(),
            sections: sections.into_iter().map(|input| SectionCursor::new(input, &places, window)).collect(),
            bucket_bits,
            slice_bits: bits_for(cells / slice_cells).min(bucket_bits),
            next_slice: 0,
            cells: vec![Vec::new(); classes.len()],
            classes,
            sorter: Sorter::default(),
            writer: BucketWriter::default(),
        })
    }

    /// Keeps what the host has pushed. Call it in each step, before the rest.
    pub(crate) fn receive(&mut self, inbox: &Inbox) -> Result<()> {
        self.sections.iter_mut().try_for_each(|section| section.blocks.receive(inbox))
    }

    /// Appends the next slice's buckets to `out`, and lists them in `section`. It reads only stored inputs.
    pub(crate) fn advance(
        &mut self,
        inbox: Option<&mut Inbox>,
        section: &mut Section,
        out: &mut Vec<u8>,
    ) -> Result<Progress> {
        let positions = positions_of(self.next_slice, self.slice_bits);
        let mut stalled = None;
        for (number, input) in self.sections.iter_mut().enumerate() {
            if !input.decode_up_to(positions.end)? {
                stalled = Some(number);
            }
        }
        if let Some((stalled, inbox)) = stalled.zip(inbox) {
            // The one that cannot wait asks first, in case there is no room for all.
            self.sections[stalled].blocks.ask(inbox)?;
            self.sections.iter().try_for_each(|input| input.blocks.ask(inbox))?;
            return Ok(Progress::Waiting);
        }
        self.gather(&positions)?;
        self.write_buckets(section, out)?;
        self.next_slice += 1;
        Ok(if self.next_slice >> self.slice_bits == 0 { Progress::Going } else { Progress::Done })
    }

    fn gather(&mut self, positions: &Range<u64>) -> Result<()> {
        let shapes: Vec<_> =
            self.classes.iter().map(|class| (class.universe.slots_at(positions), class.member_bits())).collect();
        self.cells.iter_mut().for_each(Vec::clear);
        for input in &mut self.sections {
            for (class, queue) in input.classes.iter().zip(&mut input.queues) {
                let end = class.universe.slots_at(positions).end;
                for (slot, Place { class, member }) in queue.drain(..queue.partition_point(|&(slot, _)| slot < end)) {
                    memory::push(
                        &mut self.cells[class as usize],
                        slot << shapes[class as usize].1 | u64::from(member),
                    )?;
                }
            }
        }
        for (Place { class, member }, list) in &mut self.lists {
            let ((slots, member_bits), member) = (shapes[*class as usize].clone(), u64::from(*member));
            list.take_below(slots.end, &mut self.cells[*class as usize], |slot| slot << member_bits | member)?;
        }
        for (cells, (slots, member_bits)) in self.cells.iter_mut().zip(shapes) {
            self.sorter.sort(cells, slots.start << member_bits..slots.end << member_bits, member_bits)?;
        }
        Ok(())
    }

    fn write_buckets(&mut self, section: &mut Section, out: &mut Vec<u8>) -> Result<()> {
        let mut unwritten: Vec<_> = self.cells.iter().map(Vec::as_slice).collect();
        let count = 1 << (self.bucket_bits - self.slice_bits);
        for bucket in self.next_slice * count..(self.next_slice + 1) * count {
            let (positions, start) = (positions_of(bucket, self.bucket_bits), out.len());
            for ((number, class), rest) in self.classes.iter().enumerate().zip(&mut unwritten) {
                let end = class.universe.slots_at(&positions).end << class.member_bits();
                let cells;
                (cells, *rest) = rest.split_at(rest.partition_point(|&cell| cell < end));
                self.writer.write(out, (number, class), &positions, cells)?;
                section.cells += cells.len() as u64;
            }
            section.add_block(&out[start..])?;
        }
        Ok(())
    }
}

impl Section {
    /// Lists the block that was written after its last.
    pub(super) fn add_block(&mut self, bytes: &[u8]) -> Result<()> {
        limits::check("the size of a block of the index", bytes.len() as u64, MAX_BLOCK_BYTES)?;
        let end = self.offset + self.bytes() + bytes.len() as u64;
        memory::push(&mut self.blocks, Block { end, checksum: checksum(bytes) })
    }
}

/// Reads a stored section a bucket at a time.
struct SectionCursor {
    classes: Vec<Class>,
    /// What each member of each class becomes.
    places: Vec<Vec<Option<Place>>>,
    blocks: BlockReader,
    bucket_bits: u32,
    next_bucket: usize,
    /// By class, what is decoded and not yet in a slice.
    queues: Vec<VecDeque<(u64, Place)>>,
}

impl SectionCursor {
    fn new(StoredInput { classes, blocks, granules }: StoredInput, places: &[Place], window_bytes: u64) -> Self {
        let place = |&granule: &u32| granules[granule as usize].map(|granule| places[granule as usize]);
        Self {
            places: classes.iter().map(|class| class.granules.iter().map(place).collect()).collect(),
            bucket_bits: blocks.len().ilog2(),
            blocks: BlockReader::new(blocks, window_bytes),
            next_bucket: 0,
            queues: vec![VecDeque::new(); classes.len()],
            classes,
        }
    }

    /// Decodes every bucket that starts before a position, and says whether they were all in hand.
    fn decode_up_to(&mut self, end: u64) -> Result<bool> {
        while let positions = positions_of(self.next_bucket, self.bucket_bits)
            && positions.start < end
        {
            let Some(bucket) = self.blocks.pop() else { return Ok(false) };
            read_bucket(&bucket, &self.classes, &positions, |class, bits| {
                let (places, mut queue) = (&self.places[class][..], Vec::from(std::mem::take(&mut self.queues[class])));
                bits.read(
                    |_| Interest::Members,
                    |slot, member| places[member].map_or(Ok(()), |place| memory::push(&mut queue, (slot, place))),
                )?;
                self.queues[class] = queue.into();
                Ok(())
            })?;
            self.next_bucket += 1;
        }
        Ok(true)
    }
}
