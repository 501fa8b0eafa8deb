package dev.pqskip;

import java.io.Serializable;

/**
 * Who may read something. An index or a cache reveals values, so it is for only those who may read all that it covers:
 * each file, each folder above one that is not also above the index, and the file that it replaces.
 *
 * @param kind who they are
 * @param group for {@link Kind#GROUP}, any number that tells groups apart; otherwise 0
 */
public record Readers(Kind kind, long group) implements Serializable {
    /** Every user. */
    public static final Readers EVERYONE = new Readers(Kind.EVERYONE, 0);
    /** Only the user who writes the index. */
    public static final Readers OWNER = new Readers(Kind.OWNER, 0);

    /** Who they are. */
    public enum Kind {
        // In the order of the PQSKIP_READERS_ constants.

        /** Only the user who writes the index. */
        OWNER,
        /** The members of a group as well. */
        GROUP,
        /** Every user. */
        EVERYONE
    }

    /** Those who may read a file of this POSIX mode. An access control list can deny any, so it leaves the owner. */
    public static Readers ofFile(int mode, long group, boolean hasAcl) {
        return of(Native.readersOf(mode, group, hasAcl, false));
    }

    /** Those who may reach what is in a folder. */
    public static Readers ofFolder(int mode, long group, boolean hasAcl) {
        return of(Native.readersOf(mode, group, hasAcl, true));
    }

    /** Those who are among both. */
    public Readers and(Readers other) {
        return of(Native.readersAnd(kind.ordinal(), group, other.kind.ordinal(), other.group));
    }

    /** The widest mode for a file that belongs to {@code owningGroup}. Narrow it by the umask. */
    public int fileMode(long owningGroup) {
        return Native.readersMode(kind.ordinal(), group, owningGroup, false);
    }

    /** The same for a folder. */
    public int folderMode(long owningGroup) {
        return Native.readersMode(kind.ordinal(), group, owningGroup, true);
    }

    private static Readers of(long[] cells) {
        Kind kind = Kind.values()[(int) cells[0]];
        return new Readers(kind, kind == Kind.GROUP ? cells[1] : 0);
    }
}
