//! Builds a token filter without knowing how many tokens there will be.

use hashbrown::HashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::filter::{TokenFilter, check_rate};
use super::scanner::{Batch, Scanner, TokenSink};
use crate::Result;
use crate::error::ensure;
use crate::values::{BinaryView, insert_distinct};

/// Gathers items, and then sizes a [`TokenFilter`] by how many are distinct.
///
/// Once adding has failed, [`Self::build`] fails too, so a filter that lacks an item is never made.
#[derive(Debug)]
pub struct TokenFilterBuilder {
    rate: f64,
    scanner: Scanner,
    hashes: HashSet<u128>,
    is_complete: bool,
}

impl TokenFilterBuilder {
    /// A builder of filters with this false-positive rate, which must lie strictly between 0 and 1.
    pub fn new(rate: f64) -> Result<Self> {
        check_rate(rate)?;
        Ok(Self { rate, scanner: Scanner::new(), hashes: HashSet::new(), is_complete: true })
    }

    /// Adds an item as it is, with no tokenizing or lower-casing.
    pub fn add(&mut self, item: &[u8]) -> Result<()> {
        insert_distinct(&mut self.hashes, [xxh3_128(item)]).inspect_err(|_| self.is_complete = false)
    }

    /// Adds every token of a text.
    pub fn add_text(&mut self, text: &[u8]) -> Result<()> {
        self.add_view(&BinaryView::from_slices(&[text], None)?)
    }

    /// Adds every token of each value.
    pub fn add_view(&mut self, view: &BinaryView<'_>) -> Result<()> {
        self.scanner.scan_view(view, &mut self.hashes).map(drop).inspect_err(|_| self.is_complete = false)
    }

    /// How many distinct items have been added.
    pub fn distinct_count(&self) -> usize {
        self.hashes.len()
    }

    /// A filter of all that has been added so far.
    pub fn build(&self) -> Result<TokenFilter> {
        ensure!(self.is_complete, InvalidState, "adding to this builder failed, so its filter would lack items");
        let mut filter = TokenFilter::new(self.hashes.len() as u64, self.rate)?;
        self.hashes.iter().for_each(|&hash| filter.add_hash(hash));
        Ok(filter)
    }
}

impl TokenSink for HashSet<u128> {
    fn take(&mut self, batch: Batch<'_>) -> Result<()> {
        insert_distinct(self, batch.tokens().map(xxh3_128))
    }
}
