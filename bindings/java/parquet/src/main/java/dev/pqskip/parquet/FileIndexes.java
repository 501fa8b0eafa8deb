package dev.pqskip.parquet;

import dev.pqskip.Decoder;
import dev.pqskip.FileTags;
import dev.pqskip.FoundIndex;
import dev.pqskip.Index;
import dev.pqskip.IndexFinder;
import dev.pqskip.IndexedFile;
import dev.pqskip.RangeReader;
import dev.pqskip.Request;
import dev.pqskip.Store;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalInputFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What pqskip has stored about one file: its part of its table's index, or else its sidecar.
 *
 * @param request a request that uses it
 * @param sources reads it, and the file
 * @param toClose what it holds open
 */
record FileIndexes(Request request, Optional<IndexedFile> indexed, Decoder.Sources sources, Closeable toClose)
        implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(ParquetPruner.class);

    /** Finds those of the files of one query. */
    static final class Finder {
        private final Sidecars sidecars;
        private final Map<URI, IndexFinder> byFileSystem = new ConcurrentHashMap<>();
        private final IndexFinder local;

        Finder(Sidecars sidecars) {
            this.sidecars = sidecars;
            this.local = IndexFinder.local(sidecars.localIndexDir());
        }

        /** An index that cannot be used is passed over, with a warning. */
        FileIndexes of(InputFile file, RangeReader bytes) {
            try {
                if (file instanceof HadoopInputFile input) {
                    return of(HadoopFile.at(input.getPath(), input.getConfiguration()), bytes);
                }
                Optional<Path> path = localPathOf(file);
                return path.isPresent() ? of(path.get().toAbsolutePath().normalize(), bytes) : none(bytes);
            } catch (IOException | ReflectiveOperationException | InaccessibleObjectException e) {
                LOG.warn("{} is pruned without an index: {}", file, e.toString());
                return none(bytes);
            }
        }

        private FileIndexes of(HadoopFile file, RangeReader bytes) throws IOException {
            var path = file.status().getPath();
            IndexFinder finder =
                    byFileSystem.computeIfAbsent(path.toUri().resolve("/"), root -> sidecars.tableIndexes().finder(file.conf()));
            FileTags tags = sidecars.tagsToCheck(file.tags());
            var store = new HadoopStore(file.conf());
            Optional<FileIndexes> ofTable = ofTable(finder.find(path.getParent().toString()), path, tags, store, bytes);
            if (ofTable.isPresent()) {
                return ofTable.get();
            }
            Optional<HadoopFile> sidecar = sidecars.find(file);
            return sidecar.isPresent() ? ofSidecar(bytes, sidecar.get(), tags, sidecar.get()) : none(bytes);
        }

        /** It makes no call of Hadoop's. */
        private FileIndexes of(Path file, RangeReader bytes) throws IOException {
            FileTags tags = sidecars.tagsToCheck(FileTags.of(file));
            Optional<FileIndexes> ofTable = ofTable(local.find(file.getParent().toString()), file, tags, Store.LOCAL, bytes);
            Path sidecar = Path.of(Index.sidecarPath(file.toString(), sidecars.localIndexDir()));
            if (ofTable.isPresent() || !Files.exists(sidecar)) {
                return ofTable.orElse(none(bytes));
            }
            FileChannel channel = FileChannel.open(sidecar);
            return ofSidecar(bytes, RangeReader.of(channel), tags, channel);
        }
    }

    static FileIndexes ofSidecar(RangeReader bytes, RangeReader sidecar, FileTags tags, Closeable toClose) {
        try {
            Request request = Request.ALL.sidecar(sidecar.size(), tags);
            return new FileIndexes(request, Optional.empty(), Decoder.Sources.of(bytes, sidecar), toClose);
        } catch (IOException e) {
            LOG.warn("cannot open a sidecar: {}", e.toString());
            return new FileIndexes(Request.ALL, Optional.empty(), Decoder.Sources.of(bytes), toClose);
        }
    }

    @Override
    public void close() throws IOException {
        toClose.close();
    }

    private static FileIndexes none(RangeReader bytes) {
        return new FileIndexes(Request.ALL, Optional.empty(), Decoder.Sources.of(bytes), () -> {});
    }

    private static Optional<FileIndexes> ofTable(
            Optional<FoundIndex> found, Object path, FileTags tags, Store store, RangeReader bytes) throws IOException {
        long size = bytes.size();
        try {
            return found.flatMap(index -> index.file(path.toString(), size, tags)).map(file -> new FileIndexes(
                    Request.ALL.index(file),
                    Optional.of(file),
                    found.get().sources(store, Decoder.Sources.of(bytes)),
                    file::close));
        } catch (IllegalStateException stale) {
            LOG.warn("{}: {}", path, stale.getMessage());
            return Optional.empty();
        }
    }

    /** A {@link LocalInputFile} has no method that tells its path. */
    private static Optional<Path> localPathOf(InputFile file) throws ReflectiveOperationException {
        if (file.getClass() != LocalInputFile.class) {
            return Optional.empty();
        }
        Field path = LocalInputFile.class.getDeclaredField("path");
        path.setAccessible(true);
        return Optional.of((Path) path.get(file));
    }
}
