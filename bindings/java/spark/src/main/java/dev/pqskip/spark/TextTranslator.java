package dev.pqskip.spark;

import static dev.pqskip.spark.Condition.UNKNOWN;

import dev.pqskip.Column;
import dev.pqskip.Pins;
import dev.pqskip.Predicate;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.RLike;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/** Translates tests of a text column, and of its {@code lower} or {@code upper}, which is how Spark runs ILIKE. */
record TextTranslator(ScanColumns columns) {
    /** Each value of a list that ignores case is a test of its own. */
    private static final int MAX_VALUES_IGNORING_CASE = 1024;
    private static final Pattern ESCAPED_REPLACEMENT = Pattern.compile("(?i)\\\\[ux]\\{?0*fffd");

    private static final Pattern FLAG_TURNED_OFF = Pattern.compile("\\(\\?[a-zA-Z]*-");

    Condition of(BinaryExpression match, Literal operand) {
        if (!DataTypes.StringType.equals(operand.dataType()) || !(operand.value() instanceof UTF8String text)) {
            return UNKNOWN;
        }
        Expression subject = match.left();
        byte[] bytes = text.getBytes();
        if (match instanceof Like like) {
            return like(subject, text, like.escapeChar());
        } else if (match instanceof StartsWith) {
            return test(subject, column -> Predicate.startsWith(column, bytes), holdsIgnoringCase(text, Pins.LEFT));
        } else if (match instanceof EndsWith) {
            return test(subject, column -> Predicate.endsWith(column, bytes), holdsIgnoringCase(text, Pins.RIGHT));
        } else if (match instanceof Contains) {
            return test(subject, column -> Predicate.contains(column, bytes), holdsIgnoringCase(text, Pins.NONE));
        } else if (match instanceof RLike && !mayMatchBrokenText(text.toString())) {
            String regex = text.toString();
            // A pattern that turns a flag off may insist on a case that only lower() or upper() gave the value.
            boolean mayHeedCase = FLAG_TURNED_OFF.matcher(regex).find();
            return test(
                    subject,
                    c -> Predicate.regex(c, regex, false, false),
                    c -> mayHeedCase ? Predicate.unknown() : Predicate.regex(c, regex, false, true));
        }
        return UNKNOWN;
    }

    /** {@code subject} holds {@code operand}. */
    Condition contains(Expression subject, Literal operand) {
        return of(new Contains(subject, operand), operand);
    }

    Condition like(Expression subject, UTF8String pattern) {
        return pattern == null ? UNKNOWN : like(subject, pattern, '\\');
    }

    private Condition like(Expression subject, UTF8String text, char escape) {
        String pattern = text.toString();
        if (mayMatchBrokenText(pattern)) {
            return UNKNOWN;
        }
        return test(subject, c -> Predicate.like(c, pattern, escape), c -> Predicate.ilike(c, pattern, escape));
    }

    /** Spark decodes values first, so U+FFFD matches any bytes that are not UTF-8. An escape may spell it. */
    private static boolean mayMatchBrokenText(String pattern) {
        return pattern.contains("\uFFFD") || ESCAPED_REPLACEMENT.matcher(pattern).find();
    }

    /** {@code lower(column) IN (values)}. Any other subject is unknown. */
    Condition anyOfIgnoringCase(Expression subject, Collection<?> values) {
        Optional<SparkColumn> column = underCaseMapping(subject);
        if (column.isEmpty() || values.size() > MAX_VALUES_IGNORING_CASE || values.stream().anyMatch(Objects::isNull)) {
            return UNKNOWN;
        }
        var tests = values.stream().map(value -> test(column.get(), holdsIgnoringCase((UTF8String) value, Pins.BOTH)));
        return Condition.any(tests);
    }

    private Condition test(
            Expression subject, Function<Column, Predicate> exactly, Function<Column, Predicate> ignoringCase) {
        return textColumn(subject)
                .map(column -> test(column, exactly))
                .or(() -> underCaseMapping(subject).map(column -> test(column, ignoringCase)))
                .orElse(UNKNOWN);
    }

    private static Condition test(SparkColumn column, Function<Column, Predicate> builder) {
        return Condition.Test.of(column, Condition.Evidence.FILTERS, builder);
    }

    private static Function<Column, Predicate> holdsIgnoringCase(UTF8String text, Pins pins) {
        String literal = text.toString();
        return column -> Predicate.requiresLiteral(column, literal, pins, true);
    }

    private Optional<SparkColumn> underCaseMapping(Expression subject) {
        boolean mapsCase = subject instanceof Lower || subject instanceof Upper;
        return mapsCase ? textColumn(subject.children().head()) : Optional.empty();
    }

    /** A collated string is of another type. */
    private Optional<SparkColumn> textColumn(Expression subject) {
        return columns.find(subject).filter(column -> DataTypes.StringType.equals(column.type()));
    }
}
