package dev.pqskip.parquet;

import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY_RANDOM;

import dev.pqskip.FileTags;
import dev.pqskip.RangeReader;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FutureIO;

/** One version of a file on any Hadoop file system. It is opened at the first read. It is for one thread. */
public final class HadoopFile implements RangeReader, Closeable {
    private final FileSystem fileSystem;
    private final Configuration conf;
    private final FileStatus status;
    private final FileTags tags;
    private FSDataInputStream stream;

    HadoopFile(FileSystem fileSystem, Path path, Configuration conf) throws IOException {
        this(fileSystem, fileSystem.getFileStatus(path), conf);
    }

    HadoopFile(FileSystem fileSystem, FileStatus status, Configuration conf) throws IOException {
        this.fileSystem = fileSystem;
        this.conf = conf;
        this.status = status;
        this.tags = tagsOf(status);
    }

    /** The file that stands at {@code path} now. */
    public static HadoopFile at(Path path, Configuration conf) throws IOException {
        return new HadoopFile(path.getFileSystem(conf), path, conf);
    }

    /** What tells this version from others. */
    public FileTags tags() {
        return tags;
    }

    /** A local file's own tags, and for any other the modification time and ETag of its listing. It makes no request. */
    public static FileTags tagsOf(FileStatus status) throws IOException {
        Optional<java.nio.file.Path> local = localPathOf(status.getPath());
        try {
            if (local.isPresent()) {
                return FileTags.of(local.get());
            }
        } catch (NoSuchFileException e) {
            throw new FileNotFoundException(e.getMessage());
        }
        String etag = status instanceof EtagSource source ? source.getEtag() : null;
        return FileTags.ofMtime(status.getModificationTime()).withEtag(etag);
    }

    static Optional<java.nio.file.Path> localPathOf(Path path) {
        URI uri = path.toUri();
        return "file".equals(uri.getScheme()) ? Optional.of(java.nio.file.Path.of(uri.getPath())) : Optional.empty();
    }

    boolean isSameVersionAs(HadoopFile other) {
        return size() == other.size() && tags.equals(other.tags);
    }

    /** Throws if the store now holds another version of the file. It works after {@link #close}, too. */
    public void checkUnchanged() throws IOException {
        if (!isSameVersionAs(new HadoopFile(fileSystem, status.getPath(), conf))) {
            throw new IOException(status.getPath() + " changed while it was being read");
        }
    }

    @Override
    public long size() {
        return status.getLen();
    }

    @Override
    public void readFully(long offset, byte[] destination) throws IOException {
        stream().readFully(offset, destination);
    }

    /** The one stream that this reads and closes. */
    public FSDataInputStream stream() throws IOException {
        if (stream == null) {
            // Given the status, an object store asks for it no second time, and reads only that version.
            stream = FutureIO.awaitFuture(fileSystem
                    .openFile(status.getPath())
                    .withFileStatus(status)
                    .opt(FS_OPTION_OPENFILE_READ_POLICY, FS_OPTION_OPENFILE_READ_POLICY_RANDOM)
                    .build());
        }
        return stream;
    }

    @Override
    public void close() throws IOException {
        if (stream != null) {
            stream.close();
        }
    }

    /** What the store said of this version. */
    public FileStatus status() {
        return status;
    }

    Configuration conf() {
        return conf;
    }
}
