package dev.pqskip;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;

/**
 * What a store says about a file, to tell one version of it from the next. It is immutable.
 *
 * <p>An edit can leave a file's size and footer as they were, so tags are what bind a sidecar or a cached footer to
 * it. The ETag decides where both sides have one, and otherwise the modification time. With neither in common, what
 * was stored is stale.
 */
public final class FileTags implements Serializable {
    private static final long serialVersionUID = 1;

    /** The tags of a file of which nothing is known. */
    public static final FileTags NONE = new FileTags(Native.UNSET, null, false);

    /**
     * Turns the check of a sidecar's tags off, for data that was copied along with its index. Then only the file's
     * size and footer bind the two. Where tags are stored, this is as {@link #NONE}.
     */
    public static final FileTags IGNORED = new FileTags(Native.UNSET, null, true);

    private final long mtimeMillis;
    private final String etag;
    private final boolean isIgnored;

    private FileTags(long mtimeMillis, String etag, boolean isIgnored) {
        this.mtimeMillis = mtimeMillis;
        this.etag = etag;
        this.isIgnored = isIgnored;
    }

    /** The tags that a file has now. Their ETag tells it from another of the same size and age, by inode and ctime. */
    public static FileTags of(Path file) throws IOException {
        if (!hasInodes(file)) {
            return ofMtime(Files.getLastModifiedTime(file).toMillis());
        }
        Map<String, Object> stat = Files.readAttributes(file, "unix:ino,lastModifiedTime,ctime");
        long[] mtimeMillis = new long[1];
        byte[] etag = Native.tagsOfLocalFile(
                (Long) stat.get("ino"), micros(stat.get("lastModifiedTime")), micros(stat.get("ctime")), mtimeMillis);
        return ofMtime(mtimeMillis[0]).withEtag(Convert.string(etag));
    }

    /**
     * Waits, if a file has only just changed, until a further change is sure to change its tags. Call it before you read
     * what you will store under them.
     */
    public static void awaitSettled(Path file) throws IOException {
        if (hasInodes(file)) {
            long changed = micros(Files.getAttribute(file, "unix:ctime"));
            try {
                TimeUnit.MICROSECONDS.sleep(Native.localFileSettlesIn(changed, micros(FileTime.from(Instant.now()))));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted while " + file + " was settling");
            }
        }
    }

    /** Tags with only a modification time, in whole milliseconds since 1970. */
    public static FileTags ofMtime(long mtimeMillis) {
        return new FileTags(mtimeMillis, null, false);
    }

    /** These tags with the store's ETag, or any other version string. Null and the empty string count as none. */
    public FileTags withEtag(String etag) {
        return new FileTags(mtimeMillis, etag == null || etag.isEmpty() ? null : etag, false);
    }

    /** The modification time. */
    public OptionalLong mtimeMillis() {
        return Convert.optional(mtimeMillis);
    }

    /** The ETag. */
    public Optional<String> etag() {
        return Optional.ofNullable(etag);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof FileTags tags
                && mtimeMillis == tags.mtimeMillis
                && Objects.equals(etag, tags.etag)
                && isIgnored == tags.isIgnored;
    }

    @Override
    public int hashCode() {
        return Objects.hash(mtimeMillis, etag, isIgnored);
    }

    @Override
    public String toString() {
        return isIgnored ? "FileTags[ignored]" : "FileTags[mtimeMillis=" + mtimeMillis() + ", etag=" + etag() + "]";
    }

    private static boolean hasInodes(Path file) {
        return file.getFileSystem().supportedFileAttributeViews().contains("unix");
    }

    private static long micros(Object time) {
        return ((FileTime) time).to(TimeUnit.MICROSECONDS);
    }

    /** Runs a call with the native form of these tags. */
    <T> T use(LongFunction<T> call) {
        return Convert.using(Native.tagsNew(mtimeMillis, Convert.utf8(etag)), Native::tagsFree, call);
    }

    /** As {@link #use}, for a call that checks tags, and takes 0 for "ignored". */
    <T> T useUnlessIgnored(LongFunction<T> call) {
        return isIgnored ? call.apply(0) : use(call);
    }
}
