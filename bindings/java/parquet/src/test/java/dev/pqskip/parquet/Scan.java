package dev.pqskip.parquet;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;

/** The numbers of the rows that parquet-java's record filter passes, and how many row groups it saw. */
record Scan(List<Long> rows, int rowGroups) {
    /** With no filter in them, parquet-java skips nothing by itself. */
    static final ParquetReadOptions OPTIONS = ParquetReadOptions.builder().build();

    /** Reads the top-level {@code fields}, and closes the reader. */
    static Scan of(ParquetFileReader reader, FilterPredicate filter, Collection<String> fields) throws IOException {
        try (reader) {
            MessageType schema = reader.getFileMetaData().getSchema();
            MessageType projection =
                    new MessageType(schema.getName(), fields.stream().distinct().map(schema::getType).toList());
            reader.setRequestedSchema(projection);
            List<Long> rows = new ArrayList<>();
            for (PageReadStore pages; (pages = reader.readNextRowGroup()) != null; ) {
                RecordReader<Group> records = new ColumnIOFactory()
                        .getColumnIO(projection, schema)
                        .getRecordReader(pages, new GroupRecordConverter(projection), FilterCompat.get(filter));
                for (long row = 0; row < pages.getRowCount(); row++) {
                    if (records.read() != null) {
                        rows.add(pages.getRowIndexOffset().orElseThrow() + row);
                    }
                }
            }
            return new Scan(rows, reader.getRowGroups().size());
        }
    }

    /** Gives the pruned scan. */
    static Scan assertSameRows(InputFile file, ParquetPruner pruner, FilterPredicate filter, Collection<String> fields)
            throws IOException {
        Scan pruned = of(pruner.open(file, OPTIONS), filter, fields);
        assertEquals(of(ParquetFileReader.open(file, OPTIONS), filter, fields).rows, pruned.rows, file + ": " + filter);
        return pruned;
    }
}
