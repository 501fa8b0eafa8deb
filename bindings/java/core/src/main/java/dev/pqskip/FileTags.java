package dev.pqskip;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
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

    /** The tags that a file has now. */
    public static FileTags of(Path file) throws IOException {
        return ofMtime(Files.getLastModifiedTime(file).toMillis());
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

    /** Runs a call with the native form of these tags. */
    <T> T use(LongFunction<T> call) {
        return Convert.using(Native.tagsNew(mtimeMillis, Convert.utf8(etag)), Native::tagsFree, call);
    }

    /** As {@link #use}, for a call that checks tags, and takes 0 for "ignored". */
    <T> T useUnlessIgnored(LongFunction<T> call) {
        return isIgnored ? call.apply(0) : use(call);
    }
}
