package dev.pqskip.parquet;

import static org.apache.parquet.schema.PrimitiveComparator.UNSIGNED_LEXICOGRAPHICAL_BINARY_COMPARATOR;

import dev.pqskip.Column;
import dev.pqskip.Predicate;
import java.io.Serializable;
import java.util.function.Function;
import org.apache.parquet.filter2.predicate.Statistics;
import org.apache.parquet.filter2.predicate.UserDefinedPredicate;
import org.apache.parquet.io.api.Binary;

/** A test of text that parquet-java applies to each row, and that pqskip applies to each row group. */
final class TextMatch extends UserDefinedPredicate<Binary> implements Serializable {
    private static final long serialVersionUID = 1;

    interface RowTest extends Serializable {
        boolean matches(Binary value);
    }

    interface RowGroupTest extends Function<Column, Predicate>, Serializable {}

    private final String description;
    private final RowTest rowTest;
    private final RowGroupTest rowGroupTest;
    /** Null unless the test is for just this prefix. */
    private final Binary prefix;

    TextMatch(String description, RowTest rowTest, RowGroupTest rowGroupTest) {
        this(description, rowTest, rowGroupTest, null);
    }

    private TextMatch(String description, RowTest rowTest, RowGroupTest rowGroupTest, Binary prefix) {
        this.prefix = prefix;
        this.description = description;
        this.rowTest = rowTest;
        this.rowGroupTest = rowGroupTest;
    }

    /** Lets parquet-java judge row groups and pages by their bounds. */
    TextMatch startingWith(Binary prefix) {
        return new TextMatch(description, rowTest, rowGroupTest, Binary.fromConstantByteArray(prefix.getBytes()));
    }

    Predicate toPredicate(Column column) {
        return rowGroupTest.apply(column);
    }

    @Override
    public boolean keep(Binary value) {
        return value != null && rowTest.matches(value);
    }

    @Override
    public boolean canDrop(Statistics<Binary> statistics) {
        return boundsApply(statistics) && (compareStart(statistics.getMax()) < 0 || compareStart(statistics.getMin()) > 0);
    }

    @Override
    public boolean inverseCanDrop(Statistics<Binary> statistics) {
        return boundsApply(statistics) && compareStart(statistics.getMin()) == 0 && compareStart(statistics.getMax()) == 0;
    }

    /** A decimal is binary too, and has another order. */
    private boolean boundsApply(Statistics<Binary> statistics) {
        return prefix != null && statistics.getComparator() == UNSIGNED_LEXICOGRAPHICAL_BINARY_COMPARATOR;
    }

    private int compareStart(Binary bound) {
        Binary start = bound.slice(0, Math.min(bound.length(), prefix.length()));
        return UNSIGNED_LEXICOGRAPHICAL_BINARY_COMPARATOR.compare(start, prefix);
    }

    @Override
    public String toString() {
        return description;
    }
}
