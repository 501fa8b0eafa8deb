package dev.pqskip.parquet;

import dev.pqskip.ChunkBuilder;
import dev.pqskip.Footer;
import dev.pqskip.IndexBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Feeds an {@link IndexBuilder} from a reader. {@link TableIndexes} and {@link Sidecars} do the whole job. */
public final class IndexFeeder {
    private static final int BATCH_ROWS = 2048;

    private IndexFeeder() {}

    /**
     * Reads each chunk of a leaf that the builder has, one at a time, and commits it. This changes the reader's
     * requested schema.
     *
     * @param reader opened with no filter and no range on the file that {@code footer} came from
     * @throws IllegalArgumentException if the column is encrypted, since a sidecar is not and would reveal its values
     */
    public static void feed(ParquetFileReader reader, Footer footer, int leaf, IndexBuilder builder)
            throws IOException {
        if (reader.getRowGroups().size() != footer.rowGroupCount()) {
            throw new IllegalArgumentException("the reader has " + reader.getRowGroups().size()
                    + " row groups, and the footer " + footer.rowGroupCount());
        }
        if (IntStream.range(0, footer.rowGroupCount()).anyMatch(group -> footer.chunk(group, leaf).isEncrypted())) {
            throw new IllegalArgumentException(
                    "column " + footer.leaf(leaf).path() + " is encrypted, and a sidecar would reveal its values");
        }
        for (int rowGroup = 0; rowGroup < footer.rowGroupCount(); rowGroup++) {
            try (ChunkBuilder chunk = builder.openChunk(rowGroup, leaf)) {
                if (footer.rowGroup(rowGroup).rowCount() > 0) {
                    decode(reader, rowGroup, footer.leaf(leaf), new int[0], Optional.of(chunk), () -> {});
                }
                chunk.commit();
            }
        }
    }

    /** What is done between two batches. */
    interface Pause {
        void run() throws IOException;
    }

    /**
     * Decodes a chunk, for its builder if it has one.
     *
     * @param pageEntries how many values and nulls each page has, if that is known
     * @return each page's rows, or none if a page starts within a row
     */
    static long[] decode(
            ParquetFileReader reader,
            int rowGroup,
            Footer.Leaf leaf,
            int[] pageEntries,
            Optional<ChunkBuilder> chunk,
            Pause pause)
            throws IOException {
        MessageType schema = reader.getFileMetaData().getSchema();
        MessageType projection = new MessageType(schema.getName(), project(schema, leaf.path()));
        ColumnDescriptor column = projection.getColumns().get(0);
        reader.setRequestedSchema(projection);
        try (PageReadStore store = reader.readRowGroup(rowGroup)) {
            PageReader pages = store.getPageReader(column);
            Rows rows = new Rows(column, chunk);
            ColumnReader entries = new ColumnReaderImpl(column, pages, rows.values, writerOf(reader));
            long[] pageRows = new long[pageEntries.length];
            boolean pagesStartRows = true;
            long pageEnd = pageEntries.length == 0 ? -1 : pageEntries[0];
            int page = 0;
            for (long entry = 0; entry < pages.getTotalValueCount(); entry++, entries.consume()) {
                boolean startsRow = entries.getCurrentRepetitionLevel() == 0;
                boolean startsPage = false;
                for (; entry == pageEnd && page + 1 < pageEntries.length; pageEnd += pageEntries[++page]) {
                    startsPage = true;
                    pagesStartRows &= startsRow;
                }
                if (startsRow && entry > 0 && (startsPage || rows.count == BATCH_ROWS)) {
                    rows.handOver(startsPage ? ChunkBuilder::endPage : ChunkBuilder::endBatch);
                    pause.run();
                }
                if (startsRow && page < pageRows.length) {
                    pageRows[page]++;
                }
                rows.add(entries, startsRow);
            }
            rows.handOver(ChunkBuilder::endPage);
            return pagesStartRows ? pageRows : new long[0];
        }
    }

    /** The rows since the last batch. */
    private static final class Rows {
        final PlainValues values;
        private final ColumnDescriptor column;
        private final Optional<ChunkBuilder> chunk;
        int count;
        private int nulls;

        Rows(ColumnDescriptor column, Optional<ChunkBuilder> chunk) {
            this.column = column;
            this.chunk = chunk;
            this.values = new PlainValues(column.getPrimitiveType().getPrimitiveTypeName(), chunk.orElse(null));
        }

        void add(ColumnReader entries, boolean startsRow) {
            count += startsRow ? 1 : 0;
            if (entries.getCurrentDefinitionLevel() < column.getMaxDefinitionLevel()) {
                nulls++;
            } else if (chunk.isPresent()) {
                entries.writeCurrentValueToConverter();
            }
        }

        void handOver(Consumer<ChunkBuilder> end) {
            chunk.ifPresent(builder -> {
                values.flush();
                builder.addRows(column.getMaxRepetitionLevel() == 0 ? nulls : count);
                end.accept(builder);
            });
            count = 0;
            nulls = 0;
        }
    }

    /** The field of {@code group} that leads along {@code path}, with nothing else under it. */
    private static Type project(GroupType group, List<String> path) {
        Type field = group.getType(path.get(0));
        return field.isPrimitive()
                ? field
                : field.asGroupType().withNewFields(project(field.asGroupType(), path.subList(1, path.size())));
    }

    /** Given null, parquet-java allows for the faults of any writer. */
    private static VersionParser.ParsedVersion writerOf(ParquetFileReader reader) {
        try {
            return VersionParser.parse(reader.getFileMetaData().getCreatedBy());
        } catch (VersionParser.VersionParseException | RuntimeException e) {
            return null;
        }
    }
}
