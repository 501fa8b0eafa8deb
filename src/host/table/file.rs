//! What a listing says of each file.

use std::fmt;

use crate::host::store::{Location, Object};
use crate::predicate::Constants;

/// A file that should be Parquet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DataFile {
    /// The version that was listed, at its path as the user gave it.
    pub object: Object,
    /// A name for it that does not depend on the working directory.
    pub absolute: Location,
    /// The place in [`Table::roots`](super::Table::roots) of the path that first named it.
    pub root: usize,
    /// The values of the partition folders in its path as the user gave it.
    pub constants: Constants,
    /// Its own index, if it has one.
    pub sidecar: Option<Object>,
}

/// A path that could not be listed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unlisted {
    /// The file or folder.
    pub location: Location,
    /// What went wrong.
    pub reason: String,
    /// The place in [`Table::roots`](super::Table::roots) of the path that led to it.
    pub root: usize,
    /// How many files were listed before it.
    pub place: usize,
}

/// Its path, as it was given.
impl fmt::Display for DataFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.object.location.fmt(f)
    }
}

impl fmt::Display for Unlisted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.reason)
    }
}
