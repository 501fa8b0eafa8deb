package dev.pqskip.spark;

import dev.pqskip.Column;
import dev.pqskip.Predicate;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A scan's filters on their way from Catalyst to each file, whose columns may have other types. */
sealed interface Condition extends Serializable {
    Condition UNKNOWN = new Unknown();

    /** The most that is worth reading to rule out a row group. */
    enum Evidence {
        NONE,
        STATISTICS,
        FILTERS
    }

    Evidence evidence();

    Stream<SparkColumn> columns();

    /** The predicate for a file in which only the {@code usable} columns hold what Spark reads from them. */
    Predicate toPredicate(Set<SparkColumn> usable);

    /** Whether it has an OR, once negations are pushed down. Its sides may each need another kind of evidence. */
    default boolean hasAlternatives(boolean isNegated) {
        return false;
    }

    static Condition all(Stream<Condition> children) {
        return new Junction(true, children.toList());
    }

    static Condition any(Stream<Condition> children) {
        return new Junction(false, children.toList());
    }

    /** Some test that is true only where this one is. */
    default Condition orNarrower() {
        return all(Stream.of(this, UNKNOWN));
    }

    record Test(SparkColumn column, Evidence evidence, Predicate predicate) implements Condition {
        static Condition of(SparkColumn column, Evidence evidence, Function<Column, Predicate> predicate) {
            return new Test(column, evidence, predicate.apply(column.column()));
        }

        @Override
        public Stream<SparkColumn> columns() {
            return Stream.of(column);
        }

        @Override
        public Predicate toPredicate(Set<SparkColumn> usable) {
            return usable.contains(column) ? predicate : Predicate.unknown();
        }
    }

    /** AND if {@code needsAll}, and otherwise OR. */
    record Junction(boolean needsAll, List<Condition> children) implements Condition {
        @Override
        public Evidence evidence() {
            List<Evidence> each = children.stream().map(Condition::evidence).toList();
            boolean isHopeless = !needsAll && each.contains(Evidence.NONE);
            return isHopeless ? Evidence.NONE : each.stream().max(Comparator.naturalOrder()).orElse(Evidence.NONE);
        }

        @Override
        public Stream<SparkColumn> columns() {
            return children.stream().flatMap(Condition::columns);
        }

        @Override
        public boolean hasAlternatives(boolean isNegated) {
            return needsAll == isNegated && children.size() > 1
                    || children.stream().anyMatch(child -> child.hasAlternatives(isNegated));
        }

        @Override
        public Predicate toPredicate(Set<SparkColumn> usable) {
            List<Predicate> predicates = children.stream().map(child -> child.toPredicate(usable)).toList();
            return needsAll ? Predicate.and(predicates) : Predicate.or(predicates);
        }
    }

    record Not(Condition child) implements Condition {
        /** A filter can show that a value is absent, but not that every row has it. */
        @Override
        public Evidence evidence() {
            return child.evidence() == Evidence.NONE ? Evidence.NONE : Evidence.STATISTICS;
        }

        @Override
        public Stream<SparkColumn> columns() {
            return child.columns();
        }

        @Override
        public boolean hasAlternatives(boolean isNegated) {
            return child.hasAlternatives(!isNegated);
        }

        @Override
        public Predicate toPredicate(Set<SparkColumn> usable) {
            return Predicate.not(child.toPredicate(usable));
        }
    }

    record Unknown() implements Condition {
        @Override
        public Evidence evidence() {
            return Evidence.NONE;
        }

        @Override
        public Stream<SparkColumn> columns() {
            return Stream.empty();
        }

        @Override
        public Predicate toPredicate(Set<SparkColumn> usable) {
            return Predicate.unknown();
        }
    }
}
