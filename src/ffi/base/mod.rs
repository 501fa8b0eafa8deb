//! What every host needs: buffers, errors, type codes and the version.

pub(super) mod buffer;
mod error;
pub(super) mod types;
mod version;
