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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens parquet-java's readers on only the row groups that a filter may match. The rows that are read still have to be
 * filtered. Use one for all the files of a query, from any threads.
 *
 * <p>A file that pqskip cannot prune, such as one with an encrypted footer, is opened whole, and a warning is logged.
 */
public final class ParquetPruner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ParquetPruner.class);

    private final FilterPredicate filter;
    private final Sidecars sidecars;
    private final ReadOptions readOptions;
    private final Map<MessageType, Pruner> bySchema = new ConcurrentHashMap<>();

    private interface Prune {
        Verdicts run(Pruner pruner, Footer footer, RangeReader bytes) throws IOException;
    }

    private ParquetPruner(FilterPredicate filter, Sidecars sidecars, ReadOptions readOptions) {
        this.filter = Objects.requireNonNull(filter);
        this.sidecars = Objects.requireNonNull(sidecars);
        this.readOptions = Objects.requireNonNull(readOptions);
    }

    /** A pruner that looks for sidecars beside their files, and shapes its reads for a local disk. */
    public static ParquetPruner of(FilterPredicate filter) {
        return of(filter, Sidecars.BESIDE_FILES, ReadOptions.DEFAULT);
    }

    /** A pruner with a place for sidecars, and options for its reads. */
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

    /** Opens a reader. A {@link HadoopInputFile} is pruned with its sidecar if it has one, and any other without. */
    public ParquetFileReader open(InputFile file, ParquetReadOptions options) throws IOException {
        if (!(file instanceof HadoopInputFile input)) {
            return open(file, options, Pruner::prune);
        }
        return open(file, options, (pruner, footer, bytes) -> {
            try (HadoopFile version = HadoopFile.at(input.getPath(), input.getConfiguration())) {
                return sidecars.prune(pruner, footer, version, bytes);
            }
        });
    }

    /**
     * Opens a reader with a sidecar that the caller has found.
     *
     * @param tags those that the Parquet file has now
     */
    public ParquetFileReader open(InputFile file, ParquetReadOptions options, RangeReader sidecar, FileTags tags)
            throws IOException {
        return open(file, options, (pruner, footer, bytes) -> pruner.prune(footer, bytes, sidecar, tags));
    }

    /** Frees the native memory at once. Readers that are open go on working. */
    @Override
    public void close() {
        bySchema.values().forEach(Pruner::close);
    }

    /** Both libraries read one stream, so that they see one version of the file. */
    private ParquetFileReader open(InputFile file, ParquetReadOptions options, Prune prune) throws IOException {
        SeekableInputStream stream = file.newStream();
        try {
            ParquetMetadata all = ParquetFileReader.readFooter(file, options, stream);
            Set<Long> skipped = firstRowsOfSkipped(file, stream, all.getFileMetaData().getSchema(), prune);
            // The options may have left row groups out already, so a block's place in the list does not identify it.
            List<BlockMetaData> kept = all.getBlocks().stream()
                    .filter(block -> !skipped.contains(block.getRowIndexOffset()))
                    .toList();
            return ParquetFileReader.open(file, new ParquetMetadata(all.getFileMetaData(), kept), options, stream);
        } catch (IOException | RuntimeException | Error e) {
            try (stream) {
                throw e;
            }
        }
    }

    private Set<Long> firstRowsOfSkipped(InputFile file, SeekableInputStream stream, MessageType schema, Prune prune)
            throws IOException {
        RangeReader bytes = rangesOf(file, stream);
        try (Footer footer = Footer.read(bytes, readOptions)) {
            Pruner pruner = bySchema.computeIfAbsent(schema, key -> Pruner.of(translate(filter, key), readOptions));
            Verdicts verdicts = prune.run(pruner, footer, bytes);
            verdicts.warnings().forEach(warning -> LOG.warn("{}: {}", file, warning));
            return IntStream.range(0, footer.rowGroupCount())
                    .filter(rowGroup -> !verdicts.keeps(rowGroup))
                    .mapToObj(footer::rowGroup)
                    .filter(rowGroup -> rowGroup.rowCount() > 0)
                    .map(Footer.RowGroup::firstRow)
                    .collect(Collectors.toSet());
        } catch (PqskipException e) {
            LOG.warn("{} is read without pruning: {}", file, e.getMessage());
            return Set.of();
        }
    }

    private static RangeReader rangesOf(InputFile file, SeekableInputStream stream) {
        return new RangeReader() {
            @Override
            public long size() throws IOException {
                return file.getLength();
            }

            @Override
            public void readFully(long offset, byte[] destination) throws IOException {
                stream.seek(offset);
                stream.readFully(destination);
            }
        };
    }
}
