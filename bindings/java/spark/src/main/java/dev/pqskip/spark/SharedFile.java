package dev.pqskip.spark;

import dev.pqskip.RangeReader;
import dev.pqskip.parquet.HadoopFile;
import dev.pqskip.parquet.RememberedReads;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.FutureDataInputStreamBuilder;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.impl.OpenFileParameters;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/**
 * A file that pqskip opens and then lends to Spark's reader, through a path that names its own file system. So the two
 * see one version, and share one status, one stream and one read of the footer.
 */
final class SharedFile implements Closeable {
    private final Path path;
    private final FileSystem store;
    private final HadoopFile file;
    private final RememberedReads remembered;
    /** pqskip, and each stream that Spark has open. */
    private final AtomicInteger users = new AtomicInteger(1);

    SharedFile(Path path, Configuration conf) throws IOException {
        this.path = path;
        this.store = path.getFileSystem(conf);
        this.file = HadoopFile.at(path, conf);
        this.remembered = new RememberedReads(file);
    }

    HadoopFile file() {
        return file;
    }

    /** For what Spark will ask for too. */
    RangeReader remembered() {
        return remembered;
    }

    /** The part of {@code split} from {@code start} to just before {@code end}, to be read through this file. */
    @SuppressWarnings("serial") // Neither leaves the task.
    PartitionedFile lend(PartitionedFile split, long start, long end) {
        Path lent = new Path(path.toUri()) {
            @Override
            public FileSystem getFileSystem(Configuration conf) {
                return new Lender();
            }
        };
        return new PartitionedFile(
                split.partitionValues(),
                split.filePath(),
                start,
                end - start,
                split.locations(),
                split.modificationTime(),
                split.fileSize(),
                split.otherConstantMetadataColumnValues()) {
            @Override
            public Path toPath() {
                return lent;
            }
        };
    }

    /** The file stays open for as long as Spark reads it. */
    @Override
    public void close() throws IOException {
        if (users.decrementAndGet() == 0) {
            file.close();
        }
    }

    /** Other files, such as those with encryption keys, come from the store. */
    private final class Lender extends FilterFileSystem {
        Lender() {
            super(store);
        }

        @Override
        public FileStatus getFileStatus(Path wanted) throws IOException {
            return isShared(wanted) ? file.status() : store.getFileStatus(wanted);
        }

        @Override
        public FSDataInputStream open(Path wanted, int bufferSize) throws IOException {
            return isShared(wanted) ? new FSDataInputStream(new Loan(file.stream())) : store.open(wanted, bufferSize);
        }

        @Override
        public FutureDataInputStreamBuilder openFile(Path wanted) throws IOException {
            return isShared(wanted) ? createDataInputStreamBuilder(this, wanted) : store.openFile(wanted);
        }

        @Override
        protected CompletableFuture<FSDataInputStream> openFileWithOptions(Path wanted, OpenFileParameters parameters)
                throws IOException {
            return CompletableFuture.completedFuture(open(wanted, parameters.getBufferSize()));
        }

        private boolean isShared(Path wanted) {
            return users.get() > 0 && (wanted.equals(path) || wanted.equals(file.status().getPath()));
        }
    }

    private final class Loan extends FSInputStream implements StreamCapabilities {
        private final FSDataInputStream stream;
        private final AtomicBoolean isOpen = new AtomicBoolean(true);
        private long position;

        Loan(FSDataInputStream stream) {
            this.stream = stream;
            users.incrementAndGet();
        }

        @Override
        public int read(byte[] destination, int start, int length) throws IOException {
            int count = remembered.recall(position, destination, start, length);
            if (count == 0) {
                if (stream.getPos() != position) {
                    stream.seek(position);
                }
                count = stream.read(destination, start, length);
            }
            position += Math.max(count, 0);
            return count;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public void readVectored(List<? extends FileRange> ranges, IntFunction<ByteBuffer> allocate) throws IOException {
            stream.readVectored(ranges, allocate);
        }

        @Override
        public boolean hasCapability(String capability) {
            return VECTOREDIO.equalsIgnoreCase(capability) && stream.hasCapability(capability);
        }

        @Override
        public void seek(long to) {
            position = to;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public boolean seekToNewSource(long to) {
            return false;
        }

        @Override
        public void close() throws IOException {
            if (isOpen.getAndSet(false)) {
                SharedFile.this.close();
            }
        }
    }
}
