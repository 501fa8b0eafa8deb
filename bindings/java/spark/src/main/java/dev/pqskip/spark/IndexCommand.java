package dev.pqskip.spark;

import dev.pqskip.PqskipException;
import java.io.UncheckedIOException;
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
            + "[--bloom COL]... [--tokens COL]... [--substrings COL]... [--bounds COL]... [--drop COL]... "
            + "[--fpp P] [--per-file] [--index-dir DIR]";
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
            IndexJob job = parse(arguments.iterator());
            return print(job.run(session.get()), out, err);
        } catch (UncheckedIOException | PqskipException e) {
            err.accept("error: " + printable(e.getMessage()));
            return FAILED;
        } catch (Exception e) {
            // Scala throws the checked AnalysisException, for a column's bad name, without declaring it.
            if (!(e instanceof IllegalArgumentException || e instanceof AnalysisException)) {
                throw e;
            }
            err.accept("error: " + printable(e.getMessage()));
            err.accept(USAGE);
            return WRONG_CALL;
        }
    }

    private static IndexJob parse(Iterator<String> arguments) {
        List<String> paths = new ArrayList<>();
        List<UnaryOperator<IndexJob>> options = new ArrayList<>();
        while (arguments.hasNext()) {
            String argument = arguments.next();
            if (!argument.startsWith("-")) {
                paths.add(argument);
                continue;
            }
            if (argument.matches("--per-file(=true)?")) {
                options.add(IndexJob::perFile);
                continue;
            }
            String[] option = argument.split("=", 2);
            String value = option.length == 2 ? option[1] : arguments.hasNext() ? arguments.next() : "";
            switch (option[0]) {
                case "--bloom" -> options.add(job -> job.bloom(value));
                case "--tokens" -> options.add(job -> job.tokens(value));
                case "--substrings" -> options.add(job -> job.substrings(value));
                case "--bounds" -> options.add(job -> job.bounds(value));
                case "--drop" -> options.add(job -> job.drop(value));
                case "--fpp" -> options.add(job -> job.fpp(Double.parseDouble(value)));
                case "--index-dir" -> options.add(job -> job.indexDir(value));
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
        return job;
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
