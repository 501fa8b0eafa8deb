//! Making, storing and reshaping a split-block bloom filter.

use crate::sbbf::Sbbf;

/// A split-block bloom filter, bit for bit as the Parquet format defines it. Threads may share it.
pub struct pqskip_sbbf(pub(super) Sbbf);
