package dev.pqskip.spark;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;

/** An {@link IndexJob} for spark-submit, with the options and the exit statuses of {@code pqskip index}. */
public final class IndexCommand {
    private static final String USAGE = "usage: spark-submit pqskip-spark.jar PATH... "
            + "[--bloom COL]... [--tokens COL]... [--substrings COL]... [--fpp P] [--index-dir DIR]";
    static final int DONE = 0;
    private static final int FAILED = 1;
    private static final int WRONG_CALL = 2;

    private IndexCommand() {}

    /** Exits with 1 if a file could not be indexed, and with 2 for a wrong call. */
    public static void main(String[] arguments) {
        int status = run(List.of(arguments), SparkSession.builder()::getOrCreate, System.out::println, System.err::println);
        SparkSession.getDefaultSession().foreach(session -> {
            session.stop();
            return null;
        });
        // YARN takes any early exit for a failure.
        if (status != DONE) {
            System.exit(status);
        }
    }

    static int run(List<String> arguments, Supplier<SparkSession> session, Consumer<String> out, Consumer<String> err) {
        try {
            Call call = parse(arguments.iterator());
            SparkSession spark = session.get();
            if (call.indexDir != null) {
                spark.conf().set(Settings.INDEX_DIR, call.indexDir);
            }
            return print(call.job.run(spark), out, err);
        } catch (Exception e) {
            // Scala throws the checked AnalysisException, for a path that does not exist, without declaring it.
            if (!(e instanceof IllegalArgumentException || e instanceof AnalysisException)) {
                throw e;
            }
            err.accept("error: " + printable(e.getMessage()));
            err.accept(USAGE);
            return WRONG_CALL;
        }
    }

    private record Call(IndexJob job, String indexDir) {}

    private static Call parse(Iterator<String> arguments) {
        List<String> paths = new ArrayList<>();
        List<UnaryOperator<IndexJob>> options = new ArrayList<>();
        String indexDir = null;
        while (arguments.hasNext()) {
            String argument = arguments.next();
            if (!argument.startsWith("-")) {
                paths.add(argument);
                continue;
            }
            String[] option = argument.split("=", 2);
            String value = option.length == 2 ? option[1] : arguments.hasNext() ? arguments.next() : "";
            switch (option[0]) {
                case "--bloom" -> options.add(job -> job.bloom(value));
                case "--tokens" -> options.add(job -> job.tokens(value));
                case "--substrings" -> options.add(job -> job.substrings(value));
                case "--fpp" -> options.add(job -> job.fpp(Double.parseDouble(value)));
                case "--index-dir" -> indexDir = value;
                default -> throw new IllegalArgumentException("there is no option " + option[0]);
            }
            if (value.isEmpty()) {
                throw new IllegalArgumentException(option[0] + " needs a value");
            }
        }
        IndexJob job = IndexJob.of(paths.toArray(String[]::new));
        for (UnaryOperator<IndexJob> option : options) {
            job = option.apply(job);
        }
        return new Call(job, indexDir);
    }

    private static int print(IndexReport report, Consumer<String> out, Consumer<String> err) {
        report.failures().forEach(failure -> err.accept(printable("error: " + failure.path() + ": " + failure.reason())));
        out.accept("%s indexed, %s current, %s without the columns, %s failed"
                .formatted(report.indexed(), report.current(), report.withoutColumns(), report.failed()));
        if (report.failed() > 0) {
            return FAILED;
        }
        if (report.indexed() + report.current() + report.withoutColumns() == 0) {
            err.accept("error: there are no files");
            return FAILED;
        }
        report.unknownColumns().forEach(column -> err.accept(printable("error: no file has a column " + column)));
        return report.isComplete() ? DONE : WRONG_CALL;
    }

    /** Names come from a store that others write to, and must not reach a terminal as its commands. */
    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
    }
}
