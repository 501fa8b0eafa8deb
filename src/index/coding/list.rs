//! The slots of one granule, packed for as long as they are in memory. This is never stored.

use std::sync::Arc;

use super::bits::{BitReader, BitWriter, rice_parameter};
use crate::{Result, memory};

/// Rising slots, as runs of Rice-coded gaps. Clones share the runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct SlotList {
    runs: Vec<Run>,
    /// The slot after the last.
    end: u64,
}

#[derive(Clone, Debug)]
struct Run {
    count: usize,
    parameter: u32,
    bits: Arc<Vec<u8>>,
}

impl SlotList {
    /// Adds slots that rise strictly, and come after all so far.
    pub(crate) fn append(&mut self, slots: &[u64]) -> Result<()> {
        let Some(&last) = slots.last() else { return Ok(()) };
        let (count, mut next) = (slots.len() as u64, self.end);
        let gaps = last + 1 - next - count;
        let (parameter, mut bits) = (rice_parameter(gaps, count), Vec::new());
        let mut writer = BitWriter::new(&mut bits, count * u64::from(parameter + 1) + (gaps >> parameter))?;
        for &slot in slots {
            writer.rice(slot - next, parameter);
            next = slot + 1;
        }
        self.end = next;
        memory::push(&mut self.runs, Run { count: slots.len(), parameter, bits: Arc::new(bits) })
    }

    pub(crate) fn len(&self) -> u64 {
        self.runs.iter().map(|run| run.count as u64).sum()
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.runs.iter().map(|run| run.bits.len() as u64).sum()
    }

    pub(crate) fn into_cursor(mut self) -> ListCursor {
        self.runs.reverse();
        ListCursor { runs: self.runs, position: 0, next: 0 }
    }

    pub(crate) fn to_vec(&self) -> Result<Vec<u64>> {
        let mut slots = Vec::new();
        self.clone().into_cursor().take_below(u64::MAX, &mut slots, |slot| slot)?;
        Ok(slots)
    }
}

pub(crate) struct ListCursor {
    /// The last is being read, and counts what is left of it.
    runs: Vec<Run>,
    position: usize,
    next: u64,
}

impl ListCursor {
    /// Appends what `cell_of` makes of each slot that is left below `limit`.
    #[inline]
    pub(crate) fn take_below(&mut self, limit: u64, cells: &mut Vec<u64>, cell_of: impl Fn(u64) -> u64) -> Result<()> {
        while let Some(run) = self.runs.last_mut() {
            let (mut reader, mut next, parameter) =
                (BitReader::new(&run.bits, self.position), self.next, run.parameter);
            for left in (1..=run.count).rev() {
                let position = reader.position;
                let slot = next + reader.rice(parameter).expect("this process wrote the list");
                if slot >= limit {
                    (run.count, self.position, self.next) = (left, position, next);
                    return Ok(());
                }
                memory::push(cells, cell_of(slot))?;
                next = slot + 1;
            }
            (self.position, self.next) = (0, next);
            self.runs.pop();
        }
        Ok(())
    }
}
