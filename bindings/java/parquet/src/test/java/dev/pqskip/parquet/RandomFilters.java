package dev.pqskip.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.schema.MessageType;

/** Seeded filters for any file, whose literals are values that it stores. */
final class RandomFilters {
    /** A filter, and the top-level fields that it reads. */
    record Case(FilterPredicate filter, List<String> fields) {}

    private record Leaf(ColumnDescriptor column, List<Comparable<?>> values) {}

    private final Random random = new Random(1);
    private final List<Leaf> leaves = new ArrayList<>();

    RandomFilters(InputFile file) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(file, Scan.OPTIONS)) {
            MessageType schema = reader.getFileMetaData().getSchema();
            // A filter cannot spell a name with a dot in it.
            schema.getColumns().stream()
                    .filter(column -> !String.join("", column.getPath()).contains("."))
                    .forEach(column -> leaves.add(new Leaf(column, new ArrayList<>())));
            for (PageReadStore pages; (pages = reader.readNextRowGroup()) != null; ) {
                var converter = new DummyRecordConverter(schema).getRootConverter();
                var columns = new ColumnReadStoreImpl(pages, converter, schema, reader.getFileMetaData().getCreatedBy());
                for (Leaf leaf : leaves) {
                    long count = pages.getPageReader(leaf.column).getTotalValueCount();
                    collect(columns.getColumnReader(leaf.column), count, leaf);
                }
            }
        }
        leaves.removeIf(leaf -> leaf.values.isEmpty());
    }

    private static void collect(ColumnReader reader, long count, Leaf leaf) {
        for (long i = 0; i < count; i++, reader.consume()) {
            if (reader.getCurrentDefinitionLevel() == leaf.column.getMaxDefinitionLevel()) {
                leaf.values.add(switch (leaf.column.getPrimitiveType().getPrimitiveTypeName()) {
                    case BOOLEAN -> reader.getBoolean();
                    case INT32 -> reader.getInteger();
                    case INT64 -> reader.getLong();
                    case FLOAT -> reader.getFloat();
                    case DOUBLE -> reader.getDouble();
                    default -> reader.getBinary().copy();
                });
            }
        }
    }

    /** So many for each leaf. A quarter of them also test another leaf. */
    List<Case> cases(int perLeaf) {
        List<Case> cases = new ArrayList<>();
        for (int i = 0; i < perLeaf * leaves.size(); i++) {
            Leaf leaf = leaves.get(i / perLeaf);
            Leaf other = leaves.get(random.nextInt(leaves.size()));
            // parquet-java joins two tests of lists only if they are of one column.
            other = other.column.getMaxRepetitionLevel() > 0 || i % 4 != 0 ? leaf : other;
            // Its record filter throws on some ANDs and ORs of those, once a list has several elements.
            boolean isJoined = i % 4 == 0 && leaf.column.getMaxRepetitionLevel() == 0;
            FilterPredicate filter = switch (isJoined ? 1 + random.nextInt(3) : 0) {
                case 1 -> FilterApi.and(test(leaf), test(other));
                case 2 -> FilterApi.or(test(leaf), test(other));
                case 3 -> FilterApi.not(FilterApi.or(test(leaf), test(other)));
                default -> test(leaf);
            };
            cases.add(new Case(filter, List.of(leaf.column.getPath()[0], other.column.getPath()[0])));
        }
        return cases;
    }

    private FilterPredicate test(Leaf leaf) {
        String path = String.join(".", leaf.column.getPath());
        return switch (leaf.column.getPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> equality(FilterApi.booleanColumn(path), leaf);
            case INT32 -> any(FilterApi.intColumn(path), leaf);
            case INT64 -> any(FilterApi.longColumn(path), leaf);
            case FLOAT -> any(FilterApi.floatColumn(path), leaf);
            case DOUBLE -> any(FilterApi.doubleColumn(path), leaf);
            default -> any(FilterApi.binaryColumn(path), leaf);
        };
    }

    private <T extends Comparable<T>, C extends Operators.Column<T> & Operators.SupportsLtGt> FilterPredicate any(
            C column, Leaf leaf) {
        T value = value(column, leaf);
        if (leaf.column.getMaxRepetitionLevel() > 0 && random.nextInt(4) == 0) {
            return FilterApi.contains(FilterApi.gt(column, value));
        }
        return switch (leaf.column.getMaxRepetitionLevel() > 0 ? -1 : random.nextInt(10)) {
            case 0 -> FilterApi.lt(column, value);
            case 1 -> FilterApi.ltEq(column, value);
            case 2 -> FilterApi.gt(column, value);
            case 3 -> FilterApi.gtEq(column, value);
            default -> equality(column, leaf);
        };
    }

    private <T extends Comparable<T>, C extends Operators.Column<T> & Operators.SupportsEqNotEq>
            FilterPredicate equality(C column, Leaf leaf) {
        T value = value(column, leaf);
        Set<T> values = new HashSet<>(Set.of(value));
        values.add(value(column, leaf));
        if (leaf.column.getMaxRepetitionLevel() > 0) {
            return switch (random.nextInt(4)) {
                case 0 -> FilterApi.contains(FilterApi.in(column, values));
                case 1 -> FilterApi.contains(FilterApi.notEq(column, value));
                default -> FilterApi.contains(FilterApi.eq(column, value));
            };
        }
        if (random.nextInt(5) == 0) {
            value = null;
            values.add(null);
        }
        return switch (random.nextInt(6)) {
            case 0 -> FilterApi.notEq(column, value);
            case 1 -> FilterApi.notIn(column, values);
            case 2 -> FilterApi.in(column, values);
            default -> FilterApi.eq(column, value);
        };
    }

    private <T extends Comparable<T>> T value(Operators.Column<T> column, Leaf leaf) {
        return column.getColumnType().cast(leaf.values.get(random.nextInt(leaf.values.size())));
    }
}
