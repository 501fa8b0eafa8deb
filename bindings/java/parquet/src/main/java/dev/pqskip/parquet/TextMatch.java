package dev.pqskip.parquet;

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

    TextMatch(String description, RowTest rowTest, RowGroupTest rowGroupTest) {
        this.description = description;
        this.rowTest = rowTest;
        this.rowGroupTest = rowGroupTest;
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
        return false;
    }

    @Override
    public boolean inverseCanDrop(Statistics<Binary> statistics) {
        return false;
    }

    @Override
    public String toString() {
        return description;
    }
}
