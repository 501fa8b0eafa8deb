package dev.pqskip.spark;

import dev.pqskip.Column;
import dev.pqskip.Constants;
import dev.pqskip.Footer;
import dev.pqskip.Request;
import dev.pqskip.Scalar;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What the columns of a condition are in the files of one schema.
 *
 * @param usable those that hold what Spark reads from them, or are missing
 * @param missing the top-level fields that Spark reads as null
 */
record FileColumns(Set<SparkColumn> usable, Set<Column> missing) {
    static FileColumns of(ScanJob job, List<Footer.Leaf> leaves) {
        FileColumns found = new FileColumns(new HashSet<>(), new HashSet<>());
        job.condition().columns().distinct().forEach(column -> {
            if (column.isMissing(leaves)) {
                found.missing.add(Column.of(column.path().get(0)));
                found.usable.add(column);
            } else if (column.isReadAsStored(leaves, job.settings().shiftsInt96())) {
                found.usable.add(column);
            }
        });
        return found;
    }

    Request request() {
        Constants constants = Constants.NONE;
        for (Column column : missing) {
            constants = constants.with(column, Scalar.NULL);
        }
        return Request.ALL.constants(constants);
    }
}
