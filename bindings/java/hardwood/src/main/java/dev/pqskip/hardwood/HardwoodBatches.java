package dev.pqskip.hardwood;

import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.Validity;
import dev.pqskip.BinaryValues;
import dev.pqskip.BloomFilter;
import dev.pqskip.ChunkBuilder;
import java.lang.reflect.Array;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Feeds the current batch of a {@link ColumnReader} to filters, in Hardwood's own arrays. Only the numbers of a batch
 * with nulls are copied, to leave those out.
 */
public final class HardwoodBatches {
    private HardwoodBatches() {}

    /**
     * The values that are not null, of a BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96 column. They last until the
     * reader's next batch.
     */
    public static BinaryValues binaryValues(ColumnReader batch) {
        BinaryValues all = allBinaries(batch);
        if (!batch.getLeafValidity().hasNulls()) {
            return all;
        }
        int[] present = presentIndices(batch);
        byte[] data = batch.getBinaryValues();
        return BinaryValues.of(present.length, i -> data, i -> all.start(present[i]), i -> all.end(present[i]));
    }

    /** Inserts the values that are not null. A BOOLEAN column has no use for a filter, and is refused. */
    public static void insert(ColumnReader batch, BloomFilter filter) {
        int count = presentCount(batch);
        switch (batch.getColumnSchema().type()) {
            case INT32 -> filter.insertInts(withoutNulls(batch, batch.getInts()), 0, count);
            case INT64 -> filter.insertLongs(withoutNulls(batch, batch.getLongs()), 0, count);
            case FLOAT -> filter.insertFloats(withoutNulls(batch, batch.getFloats()), 0, count);
            case DOUBLE -> filter.insertDoubles(withoutNulls(batch, batch.getDoubles()), 0, count);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 -> filter.insertBinaries(binaryValues(batch));
            case BOOLEAN -> throw noFilterFor(batch);
        }
    }

    /** Bit {@code i} says whether value {@code i} may be present. A null's is set, since a filter knows no nulls. */
    public static BitSet mayContain(ColumnReader batch, BloomFilter filter) {
        int count = batch.getValueCount();
        BitSet present = switch (batch.getColumnSchema().type()) {
            case INT32 -> filter.mayContainInts(batch.getInts(), 0, count);
            case INT64 -> filter.mayContainLongs(batch.getLongs(), 0, count);
            case FLOAT -> filter.mayContainFloats(batch.getFloats(), 0, count);
            case DOUBLE -> filter.mayContainDoubles(batch.getDoubles(), 0, count);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 -> filter.mayContainBinaries(allBinaries(batch));
            case BOOLEAN -> throw noFilterFor(batch);
        };
        Validity validity = batch.getLeafValidity();
        if (validity.hasNulls()) {
            IntStream.range(0, count).filter(validity::isNull).forEach(present::set);
        }
        return present;
    }

    /**
     * Adds the batch's values and rows to a chunk of a sidecar. Read it by {@link HardwoodPruning#rangeOf}.
     *
     * @throws IllegalArgumentException if a name in the column's path has a dot
     */
    public static void add(ColumnReader batch, ChunkBuilder chunk) {
        // Asked for the column "s.a", even by number, Hardwood gives the values of the field a of a struct s.
        List<String> path = batch.getColumnSchema().fieldPath().elements();
        if (path.stream().anyMatch(name -> name.contains("."))) {
            throw new IllegalArgumentException("Hardwood may read another column for " + path + ", which has a dot");
        }
        int count = presentCount(batch);
        switch (batch.getColumnSchema().type()) {
            case INT32 -> chunk.addInts(withoutNulls(batch, batch.getInts()), 0, count);
            case INT64 -> chunk.addLongs(withoutNulls(batch, batch.getLongs()), 0, count);
            case FLOAT -> chunk.addFloats(withoutNulls(batch, batch.getFloats()), 0, count);
            case DOUBLE -> chunk.addDoubles(withoutNulls(batch, batch.getDoubles()), 0, count);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 -> chunk.addBinaries(binaryValues(batch));
            case BOOLEAN -> chunk.addBinaries(booleanBytes(batch));
        }
        boolean isInList = batch.getColumnSchema().maxRepetitionLevel() > 0;
        chunk.addRows(batch.getRecordCount() - (isInList ? 0 : count));
    }

    private static BinaryValues allBinaries(ColumnReader batch) {
        return BinaryValues.ofOffsets(batch.getBinaryValues(), batch.getBinaryOffsets(), batch.getValueCount());
    }

    private static BinaryValues booleanBytes(ColumnReader batch) {
        boolean[] values = withoutNulls(batch, batch.getBooleans());
        byte[] plain = {0, 1};
        return BinaryValues.of(presentCount(batch), i -> plain, i -> values[i] ? 1 : 0, i -> values[i] ? 2 : 1);
    }

    private static int presentCount(ColumnReader batch) {
        return batch.getValueCount() - batch.getLeafValidity().nullCount(batch.getValueCount());
    }

    private static int[] presentIndices(ColumnReader batch) {
        return IntStream.range(0, batch.getValueCount()).filter(batch.getLeafValidity()::isNotNull).toArray();
    }

    /** The batch's array of a primitive type itself or, if it has nulls, a copy with the other values at its start. */
    private static <A> A withoutNulls(ColumnReader batch, A values) {
        Validity validity = batch.getLeafValidity();
        if (!validity.hasNulls()) {
            return values;
        }
        int count = batch.getValueCount();
        @SuppressWarnings("unchecked")
        A packed = (A) Array.newInstance(values.getClass().getComponentType(), count);
        for (int from = 0, to, filled = 0; from < count; from = to + 1) {
            to = from;
            while (to < count && validity.isNotNull(to)) {
                to++;
            }
            System.arraycopy(values, from, packed, filled, to - from);
            filled += to - from;
        }
        return packed;
    }

    private static IllegalArgumentException noFilterFor(ColumnReader batch) {
        return new IllegalArgumentException(batch.getColumnSchema().name() + " is BOOLEAN, which has no bloom filter");
    }
}
