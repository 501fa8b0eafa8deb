//! The bytes of a column chunk, fetched as its decoder comes to them.

use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::reader::{ChunkReader, Length};

use crate::Bytes;
use crate::host::store::Reader;

/// What one reader of some columns fetches at a time from an object store, and the least for each leaf.
const REMOTE_WINDOW: u64 = 16 << 20;
const LEAST_REMOTE_WINDOW: u64 = 256 << 10;
/// A local read takes this much more than it was asked for, which is mostly the next page's header.
const LOCAL_WINDOW: u64 = 512;

/// A chunk, of which it holds a window. It reads any part on demand, so a wrong forecast costs only time.
pub(super) struct ChunkBytes {
    file: Reader,
    /// The ranges that the decoder is expected to ask for, in order. They do not touch.
    forecast: Vec<Range<u64>>,
    /// How much of the forecast to fetch with each read.
    window: u64,
    /// Each with its offset, in order.
    held: Mutex<Vec<(u64, Bytes)>>,
}

impl ChunkBytes {
    /// One for each forecast. From an object store, their first windows come in one round.
    pub(super) fn open(file: &Reader, forecasts: Vec<Vec<Range<u64>>>) -> io::Result<Vec<Arc<Self>>> {
        let is_remote = file.object().location.is_remote();
        let size =
            |forecast: &[Range<u64>]| forecast.iter().map(|range| u128::from(range.end - range.start)).sum::<u128>();
        let total = forecasts.iter().map(|forecast| size(forecast)).sum::<u128>().max(1);
        let open = |forecast: Vec<_>| {
            // The leaves are decoded in step, so each window is to hold the same share of its rows.
            let share = (size(&forecast) * u128::from(REMOTE_WINDOW)).div_ceil(total) as u64;
            let window = if is_remote { share.max(LEAST_REMOTE_WINDOW) } else { LOCAL_WINDOW };
            Arc::new(Self { file: file.clone(), forecast, window, held: Mutex::default() })
        };
        let chunks: Vec<_> = forecasts.into_iter().map(open).collect();
        if is_remote {
            let windows: Vec<_> = chunks.iter().map(|chunk| chunk.window_from(0)).collect();
            let mut fetched = file.read_ranges(&windows.concat())?.into_iter();
            for (chunk, window) in chunks.iter().zip(windows) {
                *chunk.held() = window.iter().map(|range| range.start).zip(&mut fetched).collect();
            }
        }
        Ok(chunks)
    }

    /// The bytes from `wanted.start` on: at least to its end, and as many more as are at hand.
    fn at_least(&self, wanted: Range<u64>) -> io::Result<Bytes> {
        if wanted.end > self.len() {
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "a page runs past the end of the file"));
        }
        let mut held = self.held();
        let at_hand = match held.iter().rfind(|(offset, _)| *offset <= wanted.start) {
            Some((offset, bytes)) => bytes.slice(((wanted.start - offset) as usize).min(bytes.len())..),
            None => Bytes::new(),
        };
        let missing = wanted.start + at_hand.len() as u64..wanted.end;
        if missing.is_empty() {
            return Ok(at_hand);
        }
        // A few bytes are cheaper to read again than to join to the rest.
        let joins = at_hand.len() as u64 > LOCAL_WINDOW;
        let mut ranges = vec![if joins { missing } else { wanted.clone() }];
        for ahead in self.window_from(wanted.end) {
            if ahead.start == ranges[0].end { ranges[0].end = ahead.end } else { ranges.push(ahead) }
        }
        held.clear();
        held.extend(ranges.iter().map(|range| range.start).zip(self.file.read_ranges(&ranges)?));
        if joins {
            held[0] = (wanted.start, [at_hand, held[0].1.clone()].concat().into());
        }
        Ok(held[0].1.clone())
    }

    /// A window's worth of the forecast.
    fn window_from(&self, offset: u64) -> Vec<Range<u64>> {
        let Self { forecast, window, .. } = self;
        let ahead = forecast[forecast.partition_point(|range| range.end <= offset)..].iter();
        let parts = ahead.scan(*window, |room, range| {
            let start = range.start.max(offset);
            let part = start..range.end.min(start + *room).min(self.len());
            *room -= part.end.saturating_sub(start);
            (!part.is_empty()).then_some(part)
        });
        parts.collect()
    }

    fn held(&self) -> MutexGuard<'_, Vec<(u64, Bytes)>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Length for ChunkBytes {
    fn len(&self) -> u64 {
        self.file.object().size
    }
}

impl ChunkReader for ChunkBytes {
    type T = io::Empty;

    fn get_read(&self, _: u64) -> ParquetResult<io::Empty> {
        Err(ParquetError::General("our page reader asks for ranges, never for a stream".into()))
    }

    fn get_bytes(&self, offset: u64, length: usize) -> ParquetResult<Bytes> {
        Ok(self.at_least(offset..offset.saturating_add(length as u64))?.slice(..length))
    }
}
