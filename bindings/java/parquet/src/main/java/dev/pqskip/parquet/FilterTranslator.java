package dev.pqskip.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.pqskip.Column;
import dev.pqskip.Predicate;
import dev.pqskip.Scalar;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.LogicalInverseRewriter;
import org.apache.parquet.filter2.predicate.Operators;
import org.apache.parquet.filter2.predicate.UserDefinedPredicate;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;

/**
 * Gives a predicate that is true of every row that a filter passes, and perhaps of more. That is enough because no
 * negation is left above it.
 */
final class FilterTranslator implements FilterPredicate.Visitor<Predicate> {
    private final MessageType schema;
    /** Whether this is inside a {@code contains}, where a test is of a list's elements. */
    private final boolean ofElements;

    private FilterTranslator(MessageType schema, boolean ofElements) {
        this.schema = schema;
        this.ofElements = ofElements;
    }

    static Predicate translate(FilterPredicate filter, MessageType schema) {
        // As parquet-java does before it filters, so not(lt) is gtEq and passes no null.
        return LogicalInverseRewriter.rewrite(filter).accept(new FilterTranslator(schema, false));
    }

    @Override
    public <T extends Comparable<T>> Predicate visit(Operators.Eq<T> eq) {
        return anyOf(eq.getColumn(), Collections.singleton(eq.getValue()));
    }

    @Override
    public <T extends Comparable<T>> Predicate visit(Operators.In<T> in) {
        return anyOf(in.getColumn(), in.getValues());
    }

    @Override
    public <T extends Comparable<T>> Predicate visit(Operators.NotEq<T> notEq) {
        return noneOf(notEq.getColumn(), Collections.singleton(notEq.getValue()));
    }

    @Override
    public <T extends Comparable<T>> Predicate visit(Operators.NotIn<T> notIn) {
        return noneOf(notIn.getColumn(), notIn.getValues());
    }

    @Override
    public <T extends Comparable<T>> Predicate visit(Operators.Lt<T> lt) {
        return compare(lt.getColumn(), Predicate::lt, lt.getValue());
    }

    @Override
    public <T extends Comparable<T>> Predicate visit(Operators.LtEq<T> ltEq) {
        return compare(ltEq.getColumn(), Predicate::ltEq, ltEq.getValue());
    }

    @Override
    public <T extends Comparable<T>> Predicate visit(Operators.Gt<T> gt) {
        return compare(gt.getColumn(), Predicate::gt, gt.getValue());
    }

    @Override
    public <T extends Comparable<T>> Predicate visit(Operators.GtEq<T> gtEq) {
        return compare(gtEq.getColumn(), Predicate::gtEq, gtEq.getValue());
    }

    @Override
    public <T extends Comparable<T>> Predicate visit(Operators.Contains<T> contains) {
        return contains.filter(
                new FilterTranslator(schema, true), Predicate::and, Predicate::or, negated -> Predicate.unknown());
    }

    @Override
    public Predicate visit(Operators.And and) {
        return Predicate.and(and.getLeft().accept(this), and.getRight().accept(this));
    }

    @Override
    public Predicate visit(Operators.Or or) {
        return Predicate.or(or.getLeft().accept(this), or.getRight().accept(this));
    }

    @Override
    public Predicate visit(Operators.Not not) {
        return Predicate.unknown();
    }

    @Override
    public <T extends Comparable<T>, U extends UserDefinedPredicate<T>> Predicate visit(
            Operators.UserDefined<T, U> defined) {
        return text(defined).orElseGet(Predicate::unknown);
    }

    @Override
    public <T extends Comparable<T>, U extends UserDefinedPredicate<T>> Predicate visit(
            Operators.LogicalNotUserDefined<T, U> negated) {
        Column column = columnOf(negated.getUserDefined().getColumn());
        return text(negated.getUserDefined())
                .map(text -> Predicate.or(Predicate.isNull(column), Predicate.not(text)))
                .orElseGet(Predicate::unknown);
    }

    private Optional<Predicate> text(Operators.UserDefined<?, ?> defined) {
        return defined.getUserDefinedPredicate() instanceof TextMatch match && fits(defined.getColumn())
                ? Optional.of(match.toPredicate(columnOf(defined.getColumn())))
                : Optional.empty();
    }

    private Predicate anyOf(Operators.Column<?> column, Collection<?> values) {
        List<?> present = values.stream().filter(Objects::nonNull).toList();
        if (!fits(column) || isInt96(column) && !present.stream().allMatch(FilterTranslator::isUsualInt96)) {
            return Predicate.unknown();
        }
        List<Scalar> scalars = present.stream().map(FilterTranslator::scalarOf).toList();
        if (ofElements) {
            return listOf(column)
                    .map(list -> Predicate.or(scalars.stream().map(v -> Predicate.listContains(list, v)).toList()))
                    .orElseGet(Predicate::unknown);
        }
        Predicate isIn = Predicate.in(columnOf(column), scalars);
        return present.size() == values.size() ? isIn : Predicate.or(isIn, Predicate.isNull(columnOf(column)));
    }

    /** parquet-java passes a value that differs from any one member of a set, so only a set of one rules it out. */
    private Predicate noneOf(Operators.Column<?> column, Collection<?> values) {
        if (!fits(column) || ofElements) {
            return Predicate.unknown();
        }
        if (values.stream().anyMatch(Objects::isNull)) {
            return Predicate.isNotNull(columnOf(column));
        }
        if (values.size() != 1) {
            return Predicate.unknown();
        }
        Predicate differs = compare(column, Predicate::notEq, values.iterator().next());
        return Predicate.or(differs, Predicate.isNull(columnOf(column)));
    }

    /** parquet-java does not order INT96 values by time. */
    private Predicate compare(
            Operators.Column<?> column, BiFunction<Column, Scalar, Predicate> comparison, Object value) {
        return fits(column) && !ofElements && !isInt96(column)
                ? comparison.apply(columnOf(column), scalarOf(value))
                : Predicate.unknown();
    }

    /** Whether the file has this leaf, of the filter's type, and repeated just if the filter takes it to be. */
    private boolean fits(Operators.Column<?> column) {
        if (!schema.containsPath(column.getColumnPath().toArray())) {
            return false;
        }
        ColumnDescriptor leaf = leafOf(column);
        Class<?> stored = leaf.getPrimitiveType().getPrimitiveTypeName().javaType;
        return MethodType.methodType(stored).wrap().returnType() == column.getColumnType()
                && leaf.getMaxRepetitionLevel() == (ofElements ? 1 : 0);
    }

    /** A filter names a list by its element's leaf, and a predicate by the list itself. */
    private Optional<Column> listOf(Operators.Column<?> column) {
        List<String> path = column.getColumnPath().toList();
        Type field = schema;
        for (int depth = 1; ; depth++) {
            Type parent = field;
            field = parent.asGroupType().getType(path.get(depth - 1));
            if (!field.isRepetition(Type.Repetition.REPEATED)) {
                continue;
            }
            boolean isList = LogicalTypeAnnotation.listType().equals(parent.getLogicalTypeAnnotation());
            boolean holdsOnlyTheLeaf = field.isPrimitive()
                    || isList && depth + 1 == path.size() && field.asGroupType().getFieldCount() == 1;
            return holdsOnlyTheLeaf
                    ? Optional.of(Column.of(path.subList(0, isList ? depth - 1 : depth)))
                    : Optional.empty();
        }
    }

    private boolean isInt96(Operators.Column<?> column) {
        return leafOf(column).getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96;
    }

    /** pqskip looks for an instant as writers spell it, which is with less than a day of nanoseconds. */
    private static boolean isUsualInt96(Object value) {
        ByteBuffer bytes = ((Binary) value).toByteBuffer().slice().order(LITTLE_ENDIAN);
        return bytes.remaining() == 12 && Long.compareUnsigned(bytes.getLong(), TimeUnit.DAYS.toNanos(1)) < 0;
    }

    private ColumnDescriptor leafOf(Operators.Column<?> column) {
        return schema.getColumnDescription(column.getColumnPath().toArray());
    }

    private static Column columnOf(Operators.Column<?> column) {
        return Column.of(column.getColumnPath().toArray());
    }

    /** A filter's literals are stored values: the bits of unsigned numbers, unscaled decimals, the file's unit. */
    private static Scalar scalarOf(Object value) {
        if (value instanceof Integer number) {
            return Scalar.raw(ByteBuffer.allocate(Integer.BYTES).order(LITTLE_ENDIAN).putInt(number).array());
        } else if (value instanceof Long number) {
            return Scalar.raw(ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN).putLong(number).array());
        } else if (value instanceof Float number) {
            return Scalar.of(number.floatValue());
        } else if (value instanceof Double number) {
            return Scalar.of(number.doubleValue());
        } else if (value instanceof Boolean flag) {
            return Scalar.of(flag.booleanValue());
        }
        return Scalar.raw(((Binary) value).getBytes());
    }
}
