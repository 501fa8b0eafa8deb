//! Who may read an index or a cache.

use std::mem::MaybeUninit;

use crate::Result;
use crate::dataset::Readers;
use crate::error::error;
use crate::ffi::boundary::{answer, pqskip_error, pqskip_status};

/// One of the `PQSKIP_READERS_` constants.
pub type pqskip_readers_kind = i32;
/// Only the user who writes the index. A failed call gives this.
pub const PQSKIP_READERS_OWNER: pqskip_readers_kind = 0;
/// The members of a group as well.
pub const PQSKIP_READERS_GROUP: pqskip_readers_kind = 1;
/// Every user.
pub const PQSKIP_READERS_EVERYONE: pqskip_readers_kind = 2;

/// Who may read something. An index or a cache reveals values, so it is for only those who may read all that it covers.
///
/// Join with `pqskip_readers_and` those of each covered file, of each folder above one that is not also above the
/// index, and of the file that you replace.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct pqskip_readers {
    /// Who they are.
    pub kind: pqskip_readers_kind,
    /// For `PQSKIP_READERS_GROUP`, the group. Any number that tells groups apart will do.
    pub group: u64,
}

fn readers_of(readers: pqskip_readers) -> Result<Readers> {
    match readers.kind {
        PQSKIP_READERS_OWNER => Ok(Readers::Owner),
        PQSKIP_READERS_GROUP => Ok(Readers::Group(readers.group)),
        PQSKIP_READERS_EVERYONE => Ok(Readers::Everyone),
        kind => Err(error!(InvalidArgument, "{kind} is not a kind of readers")),
    }
}

fn as_c(readers: Readers) -> pqskip_readers {
    match readers {
        Readers::Owner => pqskip_readers { kind: PQSKIP_READERS_OWNER, group: 0 },
        Readers::Group(group) => pqskip_readers { kind: PQSKIP_READERS_GROUP, group },
        Readers::Everyone => pqskip_readers { kind: PQSKIP_READERS_EVERYONE, group: 0 },
    }
}

/// Those who may read a file of this POSIX mode and group or, with `is_folder`, reach what is in a folder. An access
/// control list can deny any of them, so `has_acl` leaves only the owner.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_readers_of(
    mode: u32,
    group: u64,
    has_acl: i32,
    is_folder: i32,
    out: Option<&mut MaybeUninit<pqskip_readers>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    let readers = if is_folder == 0 { Readers::of_file } else { Readers::of_folder };
    answer(out, as_c(Readers::Owner), error, || Ok(as_c(readers(mode, group, has_acl != 0))))
}

/// Those who are among both.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_readers_and(
    first: pqskip_readers,
    second: pqskip_readers,
    out: Option<&mut MaybeUninit<pqskip_readers>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, as_c(Readers::Owner), error, || Ok(as_c(readers_of(first)?.and(readers_of(second)?))))
}

/// The widest mode for a file or a folder that you write for `readers`, and that belongs to `group`. Give it to their
/// group first, if you can. Narrow the mode by the umask, and by that of the file that it replaces.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_readers_mode(
    readers: pqskip_readers,
    group: u64,
    is_folder: i32,
    out: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    let mode = if is_folder == 0 { Readers::file_mode } else { Readers::folder_mode };
    answer(out, mode(Readers::Owner, group), error, || Ok(mode(readers_of(readers)?, group)))
}
