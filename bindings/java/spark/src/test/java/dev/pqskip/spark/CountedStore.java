package dev.pqskip.spark;

import java.io.IOException;
import java.net.URI;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * Local files under the scheme {@code counted}, with the requests that an object store would get: one for each status,
 * and one for each read that does not go on from the last. Listings are not counted.
 */
public final class CountedStore extends RawLocalFileSystem {
    static final AtomicLong REQUESTS = new AtomicLong();
    static final AtomicLong BYTES = new AtomicLong();
    /** The rename that brings this to 0 kills its task. */
    static final AtomicInteger RENAMES_LEFT = new AtomicInteger();
    static final Queue<String> OPENED = new ConcurrentLinkedQueue<>();
    static final AtomicInteger OPEN_STREAMS = new AtomicInteger();

    /** The local file system asks itself for statuses. */
    private final ThreadLocal<Boolean> isInside = ThreadLocal.withInitial(() -> false);

    private interface Call<T> {
        T run() throws IOException;
    }

    /** For Hadoop. */
    public CountedStore() {}

    @Override
    public URI getUri() {
        return URI.create("counted:///");
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        REQUESTS.addAndGet(isInside.get() ? 0 : 1);
        FileStatus local = super.getFileStatus(path);
        return new Tagged(local);
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        return uncounted(() -> super.listStatus(path));
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        if (RENAMES_LEFT.decrementAndGet() == 0) {
            throw new AssertionError("this task is to fail");
        }
        return super.rename(from, to);
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        OPENED.add(path.getName());
        return new FSDataInputStream(new Counting(uncounted(() -> super.open(path, bufferSize))));
    }

    private <T> T uncounted(Call<T> call) throws IOException {
        isInside.set(true);
        try {
            return call.run();
        } finally {
            isInside.set(false);
        }
    }

    private static final class Tagged extends FileStatus implements EtagSource {
        private static final long serialVersionUID = 1;

        Tagged(FileStatus local) {
            super(local.getLen(), local.isDirectory(), 1, 1, local.getModificationTime(), local.getPath());
        }

        @Override
        public String getEtag() {
            return getLen() + "-" + getModificationTime();
        }
    }

    private static final class Counting extends FSInputStream {
        private final FSDataInputStream file;
        private long endOfLastRead = -1;
        private boolean isClosed;

        Counting(FSDataInputStream file) {
            this.file = file;
            OPEN_STREAMS.incrementAndGet();
        }

        @Override
        public int read(byte[] destination, int offset, int length) throws IOException {
            REQUESTS.addAndGet(file.getPos() == endOfLastRead ? 0 : 1);
            int count = file.read(destination, offset, length);
            BYTES.addAndGet(Math.max(count, 0));
            endOfLastRead = file.getPos();
            return count;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public void seek(long position) throws IOException {
            file.seek(position);
        }

        @Override
        public long getPos() throws IOException {
            return file.getPos();
        }

        @Override
        public boolean seekToNewSource(long position) {
            return false;
        }

        @Override
        public void close() throws IOException {
            OPEN_STREAMS.addAndGet(isClosed ? 0 : -1);
            isClosed = true;
            file.close();
        }
    }
}
