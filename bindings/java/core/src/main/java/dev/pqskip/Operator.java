package dev.pqskip;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What one node of a {@link Predicate} does, as plain data. */
sealed interface Operator extends Serializable {
    /** How many values of an IN list cross to native code in one call. */
    int LIST_PIECE = 4096;

    /** Makes the native node, which the caller frees, from those of its children. */
    long toNative(long[] children);

    record Logic(int op) implements Operator {
        @Override
        public long toNative(long[] children) {
            return Native.predicateOfChildren(op, children);
        }
    }

    record OfValues(int op, Column column, Scalar.Packed values) implements Operator {
        @Override
        public long toNative(long[] children) {
            return column.use(address -> Native.predicateOfValues(op, address, values.cells(), values.data()));
        }
    }

    record OfText(int op, Column column, byte[] text, int option) implements Operator {
        @Override
        public long toNative(long[] children) {
            return column.use(address -> Native.predicateOfText(op, address, text, option));
        }
    }

    record OfList(int op, Column column, List<Scalar.Packed> pieces) implements Operator {
        static OfList of(int op, Column column, List<Scalar> values) {
            return new OfList(op, Objects.requireNonNull(column), pack(values.size(), values::subList).toList());
        }

        @Override
        public long toNative(long[] children) {
            return ofList(op, column, pieces.stream());
        }
    }

    record InLongs(Column column, long[] values) implements Operator {
        @Override
        public long toNative(long[] children) {
            return ofList(Native.OP_IN, column, pack(values.length, (from, to) ->
                    Arrays.stream(values, from, to).mapToObj(Scalar::of).toList()));
        }
    }

    private static Stream<Scalar.Packed> pack(int count, BiFunction<Integer, Integer, List<Scalar>> slice) {
        return IntStream.iterate(0, from -> from < count, from -> from + LIST_PIECE)
                .mapToObj(from -> Scalar.pack(slice.apply(from, Math.min(count, from + LIST_PIECE))));
    }

    private static long ofList(int op, Column column, Stream<Scalar.Packed> pieces) {
        return column.use(address -> Convert.using(Native.listNew(), Native::listFree, list -> {
            pieces.forEach(piece -> Native.listAdd(list, piece.cells(), piece.data()));
            return Native.predicateOfList(op, address, list);
        }));
    }
}
