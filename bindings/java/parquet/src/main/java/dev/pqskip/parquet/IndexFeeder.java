package dev.pqskip.parquet;

import dev.pqskip.ChunkBuilder;
import dev.pqskip.Footer;
import dev.pqskip.IndexBuilder;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Feeds an {@link IndexBuilder} from a reader. {@link Sidecars#update} does the whole job for a Hadoop path. */
public final class IndexFeeder {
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
        MessageType schema = reader.getFileMetaData().getSchema();
        MessageType projection = new MessageType(schema.getName(), project(schema, footer.leaf(leaf).path()));
        ColumnDescriptor column = projection.getColumns().get(0);
        VersionParser.ParsedVersion writer = writerOf(reader);
        reader.setRequestedSchema(projection);
        for (int rowGroup = 0; rowGroup < footer.rowGroupCount(); rowGroup++) {
            try (ChunkBuilder chunk = builder.openChunk(rowGroup, leaf)) {
                if (footer.rowGroup(rowGroup).rowCount() > 0) {
                    try (PageReadStore pages = reader.readRowGroup(rowGroup)) {
                        feedChunk(pages, column, writer, chunk);
                    }
                }
                chunk.commit();
            }
        }
    }

    private static void feedChunk(
            PageReadStore pages, ColumnDescriptor column, VersionParser.ParsedVersion writer, ChunkBuilder chunk) {
        PlainValues values = new PlainValues(column.getPrimitiveType().getPrimitiveTypeName(), chunk);
        long entries = pages.getPageReader(column).getTotalValueCount();
        ColumnReader reader = new ColumnReaderImpl(column, pages.getPageReader(column), values, writer);
        long rows = 0;
        for (long entry = 0; entry < entries; entry++) {
            if (reader.getCurrentRepetitionLevel() == 0) {
                rows++;
            }
            if (reader.getCurrentDefinitionLevel() == column.getMaxDefinitionLevel()) {
                reader.writeCurrentValueToConverter();
            }
            reader.consume();
        }
        long added = values.finish();
        chunk.addRows(column.getMaxRepetitionLevel() == 0 ? rows - added : rows);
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
