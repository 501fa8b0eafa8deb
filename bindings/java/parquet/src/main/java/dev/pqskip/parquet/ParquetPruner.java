package dev.pqskip.parquet;

import dev.pqskip.FileTags;
import dev.pqskip.Footer;
import dev.pqskip.PqskipException;
import dev.pqskip.Predicate;
import dev.pqskip.Pruner;
import dev.pqskip.RangeReader;
import dev.pqskip.ReadOptions;
import dev.pqskip.Verdicts;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens parquet-java's readers on only the row groups and pages that a filter may match. Use one for all the files of a
 * query, from any threads.
 *
 * <p>A file that pqskip cannot prune, such as one with an encrypted footer, is opened whole, and a warning is logged.
 */
public final class ParquetPruner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ParquetPruner.class);
    private static final ParquetReadOptions SCHEMA_ONLY = ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withMetadataFilter(ParquetMetadataConverter.SKIP_ROW_GROUPS)
            .build();

    private final FilterPredicate filter;
    private final FileIndexes.Finder indexes;
    private final ReadOptions readOptions;
    private final Map<MessageType, Pruner> bySchema = new ConcurrentHashMap<>();

    private ParquetPruner(FilterPredicate filter, Sidecars sidecars, ReadOptions readOptions) {
        this.filter = Objects.requireNonNull(filter);
        this.indexes = new FileIndexes.Finder(sidecars);
        this.readOptions = Objects.requireNonNull(readOptions);
    }

    /** A pruner that looks for indexes beside their data, and shapes its reads for a local disk. */
    public static ParquetPruner of(FilterPredicate filter) {
        return of(filter, Sidecars.BESIDE_FILES, ReadOptions.DEFAULT);
    }

    /** A pruner with a place for sidecars and table indexes, and options for its reads. */
    public static ParquetPruner of(FilterPredicate filter, Sidecars sidecars, ReadOptions readOptions) {
        return new ParquetPruner(filter, sidecars, readOptions);
    }

    /**
     * A predicate for files of this schema, which is true of every row that {@code filter} passes. It may be true of
     * others too, so do not negate it.
     */
    public static Predicate translate(FilterPredicate filter, MessageType schema) {
        return FilterTranslator.translate(filter, schema);
    }

    /**
     * Starts a {@link ParquetReader} of any object model: {@code builder(file, AvroParquetReader::<T>builder)}. The
     * builder has the filter, which must not be replaced, and the configuration of a {@link HadoopInputFile}. Keep this
     * pruner open until the first {@code read}, which prunes the file.
     */
    public <B extends ParquetReader.Builder<?>> B builder(InputFile file, Function<InputFile, B> newBuilder) {
        PruningFile pruning = new PruningFile(file);
        B builder = newBuilder.apply(pruning);
        if (file instanceof HadoopInputFile hadoop) {
            builder.withConf(hadoop.getConfiguration());
        }
        builder.withFilter(new NarrowingFilter(FilterCompat.get(filter), () -> pruning.kept));
        return builder;
    }

    /**
     * Opens a reader of pages. It has only the row groups that may match, and its filtered reads skip pages too. A
     * {@link HadoopInputFile} or a {@link LocalInputFile} finds its table's index or its sidecar.
     */
    public ParquetFileReader open(InputFile file, ParquetReadOptions options) throws IOException {
        return open(file, options, bytes -> indexes.of(file, bytes));
    }

    /**
     * Opens a reader with a sidecar that the caller has found.
     *
     * @param tags those that the Parquet file has now
     */
    public ParquetFileReader open(InputFile file, ParquetReadOptions options, RangeReader sidecar, FileTags tags)
            throws IOException {
        return open(file, options, bytes -> FileIndexes.ofSidecar(bytes, sidecar, tags, () -> {}));
    }

    /** Frees the native memory at once. Readers that are open go on working. */
    @Override
    public void close() {
        bySchema.values().forEach(Pruner::close);
    }

    private ParquetFileReader open(InputFile file, ParquetReadOptions options, Function<RangeReader, FileIndexes> find)
            throws IOException {
        return withStream(file, stream -> {
            KeptRows kept = keptRows(file, stream, find);
            return new PagedFileReader(file, ParquetFileReader.readFooter(file, options, stream), options, stream, kept);
        });
    }

    private KeptRows keptRows(InputFile file, SharedStream stream, Function<RangeReader, FileIndexes> findIndexes)
            throws IOException {
        try (Footer footer = Footer.read(stream.remembered(), readOptions);
                FileIndexes found = findIndexes.apply(stream.remembered())) {
            MessageType schema = ParquetFileReader.readFooter(file, SCHEMA_ONLY, stream).getFileMetaData().getSchema();
            Pruner pruner = bySchema.computeIfAbsent(schema, key -> Pruner.of(translate(filter, key), readOptions));
            Verdicts verdicts = pruner.decoder(footer, found.request()).runWith(found.sources());
            verdicts.warnings().forEach(warning -> LOG.warn("{}: {}", file, warning));
            int[] leaves = IntStream.range(0, footer.leafCount()).toArray();
            return KeptRows.locate(footer, verdicts.rows(), leaves, found.indexed(), readOptions, found.sources());
        } catch (PqskipException e) {
            LOG.warn("{} is read without pruning: {}", file, e.getMessage());
            return KeptRows.ALL;
        }
    }

    /** The result owns the stream, which is closed here only on a failure. */
    private static <T> T withStream(InputFile file, StreamUser<T> user) throws IOException {
        SharedStream stream = new SharedStream(file);
        try {
            return user.use(stream);
        } catch (IOException | RuntimeException | Error e) {
            try (stream) {
                throw e;
            }
        }
    }

    private interface StreamUser<T> {
        T use(SharedStream stream) throws IOException;
    }

    /** Prunes a file as a reader opens it. */
    private final class PruningFile implements InputFile {
        private final InputFile file;
        private KeptRows kept;

        PruningFile(InputFile file) {
            this.file = file;
        }

        @Override
        public long getLength() throws IOException {
            return file.getLength();
        }

        @Override
        public SeekableInputStream newStream() throws IOException {
            return withStream(file, stream -> {
                kept = keptRows(file, stream, bytes -> indexes.of(file, bytes));
                return stream;
            });
        }

        @Override
        public String toString() {
            return file.toString();
        }
    }
}
