//! Who may read an index or a cache. Both reveal values, so it is only those who may read all that they cover.

const GROUP_READS: u32 = 0o040;
const GROUP_ENTERS: u32 = 0o010;

/// Who may read something, besides the user who derives a file from it.
///
/// Join with [`and`](Self::and) those of each covered file, of each folder above one that is not also above the
/// derived file, and of the file that is replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Readers {
    /// Every user.
    #[default]
    Everyone,
    /// The members of a group. Any number that tells groups apart will do.
    Group(u64),
    /// Nobody else.
    Owner,
}

impl Readers {
    /// Those who may read a file of this POSIX mode. An access control list can deny any of them, so it leaves nobody.
    pub fn of_file(mode: u32, group: u64, has_acl: bool) -> Self {
        Self::granted(GROUP_READS, mode, group, has_acl)
    }

    /// Those who may reach what is in a folder.
    pub fn of_folder(mode: u32, group: u64, has_acl: bool) -> Self {
        Self::granted(GROUP_ENTERS, mode, group, has_acl)
    }

    /// Those who are among both.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Everyone, only) | (only, Self::Everyone) => only,
            _ if self == other => self,
            _ => Self::Owner,
        }
    }

    /// The widest mode for a derived file that belongs to `group`. Narrow it by the umask, and by the mode of the
    /// file that it replaces.
    pub fn file_mode(self, group: u64) -> u32 {
        self.folder_mode(group) & 0o666
    }

    /// The same for a derived folder.
    pub fn folder_mode(self, group: u64) -> u32 {
        match self {
            Self::Everyone => 0o777,
            Self::Group(readers) if readers == group => 0o770,
            _ => 0o700,
        }
    }

    fn granted(group_bit: u32, mode: u32, group: u64, has_acl: bool) -> Self {
        // The group's bits bind its members even where the others' are wider.
        if has_acl || mode & group_bit == 0 {
            Self::Owner
        } else if mode & (group_bit >> 3) == 0 {
            Self::Group(group)
        } else {
            Self::Everyone
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// POSIX's rule for a user who is not the owner, and is in the groups whose bits are set in `groups`.
    fn may_read(groups: u32, (mode, group): (u32, u64)) -> bool {
        mode & if groups >> group & 1 == 1 { 0o040 } else { 0o004 } != 0
    }

    #[test]
    fn nobody_reads_a_derived_file_who_cannot_read_all_that_it_covers() {
        let files = || [0o600, 0o604, 0o640, 0o644].into_iter().flat_map(|mode| [(mode, 0), (mode, 1)]);
        for (first, second) in files().flat_map(|first| files().map(move |second| (first, second))) {
            let readers = Readers::of_file(first.0, first.1, false).and(Readers::of_file(second.0, second.1, false));
            for (group, user) in (0..3).flat_map(|group| (0..8).map(move |user| (group, user))) {
                let reads_derived = may_read(user, (readers.file_mode(group), group));
                assert!(!reads_derived || may_read(user, first) && may_read(user, second));
            }
        }
    }

    #[test]
    fn what_is_shared_stays_shared() {
        assert_eq!(Readers::of_file(0o644, 1, false).and(Readers::of_folder(0o711, 2, false)).file_mode(3), 0o666);
        assert_eq!(Readers::of_file(0o644, 1, false).and(Readers::of_folder(0o750, 2, false)).file_mode(2), 0o660);
        assert_eq!(Readers::of_file(0o644, 1, true).file_mode(1), 0o600);
    }
}
