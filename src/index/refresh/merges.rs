//! Chooses the segments to merge.
//!
//! A key costs a read in each segment, and a merge rewrites its inputs. So each segment is kept several times as large
//! as all smaller ones together: their number, and how often a byte is rewritten, grow with the logarithm of the size.

use crate::index::catalog::{Section, Segment};

const GROWTH: u64 = 4;
/// Smaller segments are as cheap to merge as to read.
const TINY_BYTES: u64 = 256 << 10;
/// No merge writes more, so that the merges of a large table are short, and run side by side.
const MAX_SEGMENT_BYTES: u64 = 4 << 30;
const MAX_INPUTS: usize = 128;
/// A segment is rewritten once this share of it is of files that are gone.
const DEAD_SHARE: u64 = 4;

/// A segment that may be merged.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) number: usize,
    live_bytes: u64,
    must_rewrite: bool,
}

impl Candidate {
    pub(super) fn new(number: usize, segment: &Segment, has_dropped_column: bool) -> Self {
        let live_bytes = segment.sections.iter().map(Section::live_bytes).fold(0, u64::saturating_add);
        let body_bytes = segment.body_end.saturating_sub(crate::stored::HEAD_BYTES as u64);
        let is_mostly_live = body_bytes.saturating_sub(live_bytes) <= body_bytes / DEAD_SHARE;
        Self { number, live_bytes, must_rewrite: has_dropped_column || !is_mostly_live }
    }
}

/// The inputs of each merge of one round.
pub(super) fn choose(mut segments: Vec<Candidate>) -> Vec<Vec<Candidate>> {
    segments.sort_by_key(|segment| segment.live_bytes);
    let (mut smaller, mut merged) = (0, 0);
    for (place, segment) in
        segments.iter().enumerate().filter(|(_, segment)| segment.live_bytes <= MAX_SEGMENT_BYTES / 2)
    {
        if segment.must_rewrite || segment.live_bytes < TINY_BYTES.max(GROWTH * smaller) {
            merged = place + 1;
        }
        smaller += segment.live_bytes;
    }

    let (merged, others) = segments.split_at(merged);
    // Merges of about equal size.
    let most_inputs = merged.len().div_ceil(merged.len().div_ceil(MAX_INPUTS).max(1));
    let (mut merges, mut bytes): (Vec<Vec<Candidate>>, _) = (Vec::new(), 0);
    for &segment in merged {
        bytes += segment.live_bytes;
        match merges.last_mut() {
            Some(inputs) if inputs.len() < most_inputs && bytes <= MAX_SEGMENT_BYTES => inputs.push(segment),
            _ => {
                merges.push(vec![segment]);
                bytes = segment.live_bytes;
            }
        }
    }
    merges.extend(others.iter().map(|&segment| vec![segment]));
    merges.retain(|inputs| inputs.len() > 1 || inputs[0].must_rewrite);
    merges
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Appends segments of one size, and gives the most segments at rest and how often a byte was rewritten.
    fn append(count: u64, bytes: u64) -> (usize, u64) {
        let (mut sizes, mut most, mut rewritten) = (Vec::new(), 0, 0);
        for _ in 0..count {
            sizes.push(bytes);
            let candidate = |(number, live_bytes)| Candidate { number, live_bytes, must_rewrite: false };
            while let Some(inputs) = choose(sizes.iter().copied().enumerate().map(candidate).collect()).pop() {
                inputs.iter().for_each(|input| sizes[input.number] = 0);
                sizes.retain(|&size| size > 0);
                sizes.push(inputs.iter().map(|input| input.live_bytes).sum());
                rewritten += sizes[sizes.len() - 1];
            }
            most = most.max(sizes.len());
        }
        (most, rewritten / (count * bytes))
    }

    #[test]
    fn appends_leave_few_segments_and_rewrite_a_byte_few_times() {
        for (count, bytes, most_segments) in [(1_000, 11_000, 4), (1_000, 3_000_000, 5), (200_000, 11_000, 7)] {
            let (segments, rewrites) = append(count, bytes);
            assert!(segments <= most_segments && rewrites <= 35, "{segments} segments, {rewrites} rewrites");
        }
    }
}
