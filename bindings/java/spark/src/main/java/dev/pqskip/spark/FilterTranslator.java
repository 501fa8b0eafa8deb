package dev.pqskip.spark;

import static dev.pqskip.spark.Condition.Evidence.FILTERS;
import static dev.pqskip.spark.Condition.Evidence.STATISTICS;
import static dev.pqskip.spark.Condition.UNKNOWN;
import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.pqskip.Column;
import dev.pqskip.Predicate;
import dev.pqskip.Scalar;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.ArrayContains;
import org.apache.spark.sql.catalyst.expressions.ArraysOverlap;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LikeAll;
import org.apache.spark.sql.catalyst.expressions.LikeAny;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StringInstr;
import org.apache.spark.sql.catalyst.expressions.StringLocate;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/** Translates a scan's filters. Whatever is not certain to mean the same in pqskip becomes unknown. */
final class FilterTranslator {
    private interface Ordering extends BiFunction<Column, Scalar, Predicate> {}

    /** The comparison with the column on the left, and with the column on the right. */
    private static final Map<Class<?>, List<Ordering>> ORDERINGS = Map.of(
            LessThan.class, List.of(Predicate::lt, Predicate::gt),
            LessThanOrEqual.class, List.of(Predicate::ltEq, Predicate::gtEq),
            GreaterThan.class, List.of(Predicate::gt, Predicate::lt),
            GreaterThanOrEqual.class, List.of(Predicate::gtEq, Predicate::ltEq));

    private static final Literal ABSENT = new Literal(0, DataTypes.IntegerType);

    private final ScanColumns columns;
    private final TextTranslator text;
    private final boolean isRunning;

    /** Until the scan {@code isRunning}, each subquery has a stand-in, and a result tells only what evidence it uses. */
    FilterTranslator(FileSourceScanExec scan, boolean isRunning) {
        this.columns = new ScanColumns(scan);
        this.text = new TextTranslator(columns);
        this.isRunning = isRunning;
    }

    Condition of(JoinKey key) {
        List<?> standIn = Collections.singletonList(standIn(key.subject().dataType()).value());
        return anyOf(key.subject(), isRunning ? key.values() : standIn);
    }

    Condition of(Expression filter) {
        if (filter instanceof And || filter instanceof Or) {
            return junction(filter instanceof And, operands(filter).stream().map(this::of));
        } else if (filter instanceof Not not) {
            return new Condition.Not(of(not.child()));
        } else if (filter instanceof IsNull isNull) {
            return test(isNull.child(), STATISTICS, Predicate::isNull);
        } else if (filter instanceof IsNotNull isNotNull) {
            return test(isNotNull.child(), STATISTICS, Predicate::isNotNull);
        } else if (filter instanceof BinaryComparison comparison) {
            return literal(comparison.right())
                    .map(value -> compare(comparison, comparison.left(), value, 0))
                    .or(() -> literal(comparison.left()).map(value -> compare(comparison, comparison.right(), value, 1)))
                    .orElse(UNKNOWN);
        } else if (filter instanceof In in) {
            List<Optional<Literal>> list = asJava(in.list()).stream().map(this::literal).toList();
            return list.stream().allMatch(Optional::isPresent)
                    ? anyOf(in.value(), list.stream().map(literal -> literal.get().value()).toList())
                    : UNKNOWN;
        } else if (filter instanceof InSet in) {
            return anyOf(in.child(), asJava(in.hset()));
        } else if (filter instanceof ArrayContains contains) {
            return literal(contains.right()).map(value -> listContains(contains.left(), value)).orElse(UNKNOWN);
        } else if (filter instanceof ArraysOverlap overlap) {
            return literal(overlap.right())
                    .map(values -> listOverlaps(overlap.left(), values))
                    .or(() -> literal(overlap.left()).map(values -> listOverlaps(overlap.right(), values)))
                    .orElse(UNKNOWN);
        } else if (filter instanceof LikeAny like) {
            return junction(false, asJava(like.patterns()).stream().map(pattern -> text.like(like.child(), pattern)));
        } else if (filter instanceof LikeAll like) {
            return junction(true, asJava(like.patterns()).stream().map(pattern -> text.like(like.child(), pattern)));
        } else if (filter instanceof BinaryExpression match) {
            return literal(match.right()).map(operand -> text.of(match, operand)).orElse(UNKNOWN);
        }
        return columns.find(filter).isPresent() ? anyOf(filter, List.of(true)) : UNKNOWN;
    }

    /** The operands of a chain of ANDs, or of ORs, which may be too deep to recurse into or to serialize. */
    private static List<Expression> operands(Expression chain) {
        List<Expression> operands = new ArrayList<>();
        List<Expression> pending = new ArrayList<>(List.of(chain));
        while (!pending.isEmpty()) {
            Expression next = pending.remove(pending.size() - 1);
            if (next.getClass() == chain.getClass()) {
                pending.addAll(asJava(next.children()));
            } else {
                operands.add(next);
            }
        }
        return operands;
    }

    /** {@code side} is 0 where the subject stands on the left, and 1 where it stands on the right. */
    private Condition compare(BinaryComparison comparison, Expression subject, Literal literal, int side) {
        Object value = literal.value();
        DataType type = literal.dataType();
        if (subject instanceof StringInstr || subject instanceof StringLocate) {
            return comparePosition(comparison, subject, literal, side);
        }
        if (comparison instanceof EqualTo) {
            return anyOf(subject, Collections.singleton(value));
        }
        if (comparison instanceof EqualNullSafe) {
            Condition isNull = test(subject, STATISTICS, Predicate::isNull);
            return value == null
                    ? isNull
                    : junction(true, Stream.of(new Condition.Not(isNull), anyOf(subject, List.of(value))));
        }
        if (!ORDERINGS.containsKey(comparison.getClass()) || !Literals.isUsable(value, type)) {
            return UNKNOWN;
        }
        Ordering ordering = ORDERINGS.get(comparison.getClass()).get(side);
        return test(subject, STATISTICS, column -> ordering.apply(column, Literals.scalarOf(value, type)));
    }

    /** A position is 0 where the text is absent. So a comparison either implies the text, or its failure does. */
    private Condition comparePosition(BinaryComparison comparison, Expression position, Literal literal, int side) {
        if (literal.value() == null || comparison instanceof EqualNullSafe) {
            return UNKNOWN;
        }
        Expression needle = position instanceof StringInstr instr ? instr.substr() : ((StringLocate) position).substr();
        Expression subject = position instanceof StringInstr instr ? instr.str() : ((StringLocate) position).str();
        Condition found = literal(needle).map(operand -> text.contains(subject, operand)).orElse(UNKNOWN).orNarrower();
        List<Expression> operands = side == 0 ? List.of(ABSENT, literal) : List.of(literal, ABSENT);
        boolean passesIfAbsent = Boolean.TRUE.equals(comparison.withNewChildren(asScala(operands).toList()).eval(null));
        // With a null start, locate gives 0 even for a null text.
        boolean isNullForNull = !(position instanceof StringLocate locate)
                || literal(locate.start()).filter(start -> start.value() != null).isPresent();
        return !isNullForNull ? UNKNOWN : passesIfAbsent ? new Condition.Not(found) : found;
    }

    private Condition anyOf(Expression subject, Collection<?> literals) {
        DataType type = subject.dataType();
        // What a null gives against an empty list depends on a setting.
        if (literals.isEmpty() || !literals.stream().allMatch(value -> Literals.isUsable(value, type))) {
            return UNKNOWN;
        }
        if (columns.find(subject).isEmpty()) {
            return text.anyOfIgnoringCase(subject, literals);
        }
        List<Scalar> values = literals.stream().map(value -> Literals.scalarOf(value, type)).toList();
        return test(subject, FILTERS, column -> Predicate.in(column, values));
    }

    /** Spark runs {@code map_contains_key} as {@code array_contains} of {@code map_keys}. */
    private Condition listContains(Expression list, Literal literal) {
        if (!Literals.isUsable(literal.value(), literal.dataType())) {
            return UNKNOWN;
        }
        Scalar value = Literals.scalarOf(literal.value(), literal.dataType());
        boolean isNull = literal.value() == null;
        if (list instanceof MapKeys keys) {
            Optional<SparkColumn> map = columns.find(keys.child()).map(SparkColumn::mapKeys);
            return test(map, FILTERS, column -> isNull ? Predicate.unknown() : Predicate.mapHasKey(column, value));
        }
        Optional<SparkColumn> elements = columns.findList(list);
        return test(elements, FILTERS, column -> isNull ? Predicate.unknown() : Predicate.listContains(column, value));
    }

    private Condition listOverlaps(Expression list, Literal literal) {
        if (!(literal.value() instanceof ArrayData array)) {
            return UNKNOWN;
        }
        DataType type = ((ArrayType) literal.dataType()).elementType();
        List<Object> values = Stream.of(array.toObjectArray(type)).filter(Objects::nonNull).toList();
        if (values.isEmpty() || !values.stream().allMatch(value -> Literals.isUsable(value, type))) {
            return UNKNOWN;
        }
        List<Scalar> scalars = values.stream().map(value -> Literals.scalarOf(value, type)).toList();
        return test(columns.findList(list), FILTERS, column -> Predicate.listOverlaps(column, scalars));
    }

    private Condition test(Expression subject, Condition.Evidence evidence, Function<Column, Predicate> builder) {
        return test(columns.find(subject), evidence, builder);
    }

    private static Condition test(
            Optional<SparkColumn> column, Condition.Evidence evidence, Function<Column, Predicate> builder) {
        return column.map(found -> Condition.Test.of(found, evidence, builder)).orElse(UNKNOWN);
    }

    private Optional<Literal> literal(Expression expression) {
        if (isOfSubquery(expression)) {
            DataType type = expression.dataType();
            return Optional.of(isRunning ? new Literal(expression.eval(null), type) : standIn(type));
        }
        return expression instanceof Literal literal ? Optional.of(literal) : Optional.empty();
    }

    /** Spark merges subqueries over one table into one that gives a struct. A widening cast cannot fail. */
    private static boolean isOfSubquery(Expression expression) {
        boolean passesOn = expression instanceof GetStructField
                || expression instanceof Cast cast && Cast.canUpCast(cast.child().dataType(), cast.dataType());
        return passesOn ? isOfSubquery(expression.children().head()) : expression instanceof ScalarSubquery;
    }

    private static Literal standIn(DataType type) {
        return new Literal(DataTypes.StringType.equals(type) ? UTF8String.EMPTY_UTF8 : null, type);
    }

    private static Condition junction(boolean needsAll, Stream<Condition> children) {
        return new Condition.Junction(needsAll, children.toList());
    }
}
