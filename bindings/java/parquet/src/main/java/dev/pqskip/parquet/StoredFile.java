package dev.pqskip.parquet;

import dev.pqskip.Index;
import dev.pqskip.PqskipException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.ipc.RemoteException;

/** The place of a file that pqskip writes: a sidecar, a manifest or a segment. */
final class StoredFile {
    /** A draft is written from memory, so one this old belongs to a writer that was killed. */
    private static final Duration ABANDONED = Duration.ofMinutes(1);
    /** Each attempt of a writer can lose to one other writer, which is then done. */
    static final int MAX_ATTEMPTS = 32;
    private static final Duration POLL = Duration.ofMillis(50);
    private static final int BUFFER_BYTES = 64 << 10;

    interface Writer<T> {
        T writeTo(OutputStream out) throws IOException;
    }

    private final FileSystem store;
    private final Path path;
    private final Configuration conf;

    StoredFile(Path path, Configuration conf) throws IOException {
        // These files check themselves, and a .crc beside one would go stale when another host replaced it.
        FileSystem owner = path.getFileSystem(conf);
        this.store = owner instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : owner;
        this.path = store.makeQualified(path);
        this.conf = conf;
    }

    Path path() {
        return path;
    }

    FileSystem store() {
        return store;
    }

    HadoopFile open() throws IOException {
        return new HadoopFile(store, path, conf);
    }

    Optional<HadoopFile> find() throws IOException {
        try {
            return Optional.of(open());
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    /** Writes a file under a new name, which nothing refers to yet. A failure leaves none. */
    <T> T create(Access access, Writer<T> writer) throws IOException {
        access.makeFolders(store, path.getParent());
        boolean isWhole = false;
        try {
            T result;
            try (OutputStream out = createPrivately(path)) {
                result = writer.writeTo(out);
            }
            access.grant(store, path, 0777);
            isWhole = true;
            return result;
        } finally {
            if (!isWhole) {
                store.delete(path, false);
            }
        }
    }

    /**
     * Replaces the version that was read, or makes the file if none was. A reader never finds a part of it.
     *
     * @return false, with nothing written, if another writer came first
     */
    boolean replace(Optional<HadoopFile> expected, byte[] bytes, Access access) throws IOException {
        if (store.hasPathCapability(path, CommonPathCapabilities.ABORTABLE_STREAM)) {
            return isStill(expected) && upload(bytes);
        }
        access.makeFolders(store, path.getParent());
        // All writers of a file use one name for their drafts, and so take turns.
        Path draft = new Path(path.getParent(), ".pqskip-" + UUID.nameUUIDFromBytes(path.getName().getBytes(StandardCharsets.UTF_8)));
        OutputStream out = awaitTurn(draft);
        boolean isInPlace = false;
        try {
            try (out) {
                out.write(bytes);
            }
            if (isStill(expected)) {
                List<FileStatus> old = expected.map(HadoopFile::status).stream().toList();
                access.noWiderThan(old).grant(store, draft, old.isEmpty() ? 0777 : Rights.of(old.get(0)).mode());
                moveIntoPlace(draft);
                isInPlace = true;
            }
            return isInPlace;
        } finally {
            if (!isInPlace) {
                store.delete(draft, false);
            }
        }
    }

    /** Refuses to replace what is not pqskip's, or is of a later release. */
    void checkIsOurs(HadoopFile version) throws IOException {
        byte[] head = new byte[(int) Math.min(version.size(), Index.HEAD_BYTES)];
        version.readFully(0, head);
        try {
            Index.recognize(head);
        } catch (PqskipException e) {
            throw new IOException(path + " is not replaced: " + e.getMessage(), e);
        }
    }

    boolean isStill(Optional<HadoopFile> expected) throws IOException {
        Optional<HadoopFile> now = find();
        return now.isPresent() && expected.isPresent()
                ? now.get().isSameVersionAs(expected.get())
                : now.isEmpty() && expected.isEmpty();
    }

    /** An object appears whole as its stream is closed, and a rename would only copy it. */
    private boolean upload(byte[] bytes) throws IOException {
        FSDataOutputStream out = store.create(path, true);
        try {
            out.write(bytes);
        } catch (IOException | RuntimeException e) {
            out.abort();
            throw e;
        }
        out.close();
        return true;
    }

    private OutputStream awaitTurn(Path draft) throws IOException {
        for (long waited = 0; ; waited += POLL.toMillis()) {
            try {
                return createPrivately(draft);
            } catch (FileAlreadyExistsException | java.nio.file.FileAlreadyExistsException | RemoteException taken) {
                if (waited > 2 * ABANDONED.toMillis()) {
                    throw new IOException("cannot write " + path + " while " + draft + " exists", taken);
                }
            }
            try {
                if (System.currentTimeMillis() - store.getFileStatus(draft).getModificationTime() > ABANDONED.toMillis()) {
                    store.delete(draft, false);
                }
                Thread.sleep(POLL.toMillis());
            } catch (FileNotFoundException doneMeanwhile) {
                continue;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted while waiting to write " + path);
            }
        }
    }

    /** Fails if the file exists. Hadoop's local file system would check that, and set the mode, in steps of their own. */
    private OutputStream createPrivately(Path file) throws IOException {
        if (store instanceof RawLocalFileSystem local) {
            var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
            return Files.newOutputStream(Files.createFile(local.pathToFile(file).toPath(), ownerOnly));
        }
        short replication = store.getDefaultReplication(file);
        return store.create(file, Access.PRIVATE, false, BUFFER_BYTES, replication, store.getDefaultBlockSize(file), null);
    }

    /** HDFS and some others rename onto a file only through {@link FileContext}. The rest lack it for a moment. */
    private void moveIntoPlace(Path draft) throws IOException {
        if (rename(draft)) {
            return;
        }
        try {
            FileContext.getFileContext(path.toUri(), conf).rename(draft, path, Options.Rename.OVERWRITE);
        } catch (UnsupportedFileSystemException e) {
            store.delete(path, false);
            if (!rename(draft)) {
                throw new IOException("cannot rename " + draft + " to " + path, e);
            }
        }
    }

    private boolean rename(Path draft) throws IOException {
        try {
            return store.rename(draft, path);
        } catch (FileAlreadyExistsException e) {
            return false;
        }
    }
}
