package dev.pqskip.spark;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import scala.Enumeration;
import scala.Function1;
import scala.Tuple3;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * {@code SELECT * FROM pqskip_index('/data/logs', bloom => 'id')}: the {@link IndexCommand}, from SQL. As a command, it
 * runs once, when its query does, and not for EXPLAIN.
 *
 * <p>It is public because Spark copies nodes by reflection.
 */
public final class IndexFunction extends LogicalPlan implements RunnableCommand {
    private static final String NAME = "pqskip_index";

    private final List<String> words;
    private final Attribute report;

    /** Called by Spark. */
    public IndexFunction(List<String> words, Attribute report) {
        this.words = words;
        this.report = report;
    }

    @Override
    public Seq<Row> run(SparkSession session) {
        List<String> lines = new ArrayList<>();
        if (IndexCommand.run(words, () -> session, lines::add, lines::add) != IndexCommand.DONE) {
            throw new IllegalArgumentException(NAME + ": " + String.join("\n", lines));
        }
        return asScala(lines.stream().map(line -> RowFactory.create(line)).toList()).toList();
    }

    @Override
    public Seq<Attribute> output() {
        return asScala(List.of(report)).toList();
    }

    @Override
    public Seq<LogicalPlan> children() {
        return asScala(List.<LogicalPlan>of()).toList();
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return this;
    }

    @Override
    public Statistics stats() {
        return RunnableCommand.super.stats();
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public Seq<Enumeration.Value> nodePatterns() {
        return asScala(List.of(TreePattern.COMMAND())).toList();
    }

    /** Scala's way to set what {@link #nodePatterns} gives. */
    @Override
    public void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(Seq<Enumeration.Value> same) {}

    @Override
    public int productArity() {
        return 2;
    }

    @Override
    public Object productElement(int index) {
        return List.of(words, report).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof IndexFunction;
    }

    static Tuple3<FunctionIdentifier, ExpressionInfo, Function1<Seq<Expression>, LogicalPlan>> description() {
        return new Tuple3<>(
                new FunctionIdentifier(NAME), new ExpressionInfo(IndexFunction.class.getName(), NAME), IndexFunction::plan);
    }

    private static LogicalPlan plan(Seq<Expression> arguments) {
        List<String> words = asJava(arguments).stream().flatMap(IndexFunction::wordsOf).toList();
        Attribute report = DataTypeUtils.toAttribute(DataTypes.createStructField("report", DataTypes.StringType, false));
        return new IndexFunction(words, report);
    }

    private static Stream<String> wordsOf(Expression argument) {
        if (!(argument instanceof NamedArgumentExpression named)) {
            return valuesOf(argument);
        }
        String option = "--" + named.key().toLowerCase(Locale.ROOT).replace('_', '-');
        return valuesOf(named.value()).map(value -> option + "=" + value);
    }

    private static Stream<String> valuesOf(Expression argument) {
        Object value = argument.foldable() ? argument.eval(null) : null;
        List<Object> values = value instanceof ArrayData array
                ? Arrays.asList(array.toObjectArray(((ArrayType) argument.dataType()).elementType()))
                : Collections.singletonList(value);
        if (values.stream().anyMatch(Objects::isNull)) {
            throw new IllegalArgumentException(NAME + " takes constants, and " + argument.sql() + " is none");
        }
        return values.stream().map(String::valueOf);
    }
}
