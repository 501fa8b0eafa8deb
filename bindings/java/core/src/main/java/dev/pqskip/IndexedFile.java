package dev.pqskip;

import java.util.List;

/** A file that a {@link TableIndex} covers, in the version that it has now. It knows some of the footer. */
public final class IndexedFile extends Handle {
    IndexedFile(long address) {
        super(address, Native::indexedFileFree);
    }

    /** As {@link Footer#leaves}. */
    public List<Footer.Leaf> leaves() {
        return Footer.Leaf.drain(read(Native::indexedFileSchema));
    }

    /** A number that the files of one open index share just if their leaves are the same. */
    public long schemaId() {
        return Convert.using(read(Native::indexedFileSchema), Native::schemaFree, Native::schemaId);
    }

    /** The rows in each of its row groups. */
    public long[] rowCounts() {
        return read(Native::indexedFileRowCounts);
    }

    /** Whether this is the footer that it was indexed with. A decoder that is given both checks this itself. */
    public boolean hasFooter(Footer footer) {
        return read(file -> footer.read(address -> Native.indexedFileHasFooter(file, address)));
    }
}
