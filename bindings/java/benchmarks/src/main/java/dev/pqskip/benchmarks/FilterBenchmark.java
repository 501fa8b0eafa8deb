package dev.pqskip.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqskip.BinaryValues;
import dev.pqskip.BloomFilter;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.io.api.Binary;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Nanoseconds a value, hashing included, in batches of 4,096 against a filter of 128 KiB that holds 100,000 values.
 *
 * <p>Half of the values that are checked are present. Strings have 16 to 40 bytes and lie in one array, as in a page.
 * Calls take their turn among 16 batches, so that a branch predictor cannot learn the answers.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(FilterBenchmark.BATCH)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(value = 2, jvmArgsAppend = {"--enable-native-access=ALL-UNNAMED", "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch"})
public class FilterBenchmark {
    static final int BATCH = 4096;
    private static final int BATCHES = 16;
    private static final int FILTER_BYTES = 128 << 10;
    private static final int FILTER_VALUES = 100_000;

    /** The same values in the form that each side takes, made beforehand for both. */
    private record Batch(
            long[] longs, Binary[] binaries, BinaryValues page, BinaryValues adapted, BinaryValues separate) {}

    private final Batch[] batches = new Batch[BATCHES];
    private int turn;
    private BloomFilter ours;
    private BlockSplitBloomFilter theirs;

    /** For JMH. */
    public FilterBenchmark() {}

    @Setup
    public void fill() {
        Random random = new Random(1);
        ours = BloomFilter.ofSize(FILTER_BYTES);
        theirs = new BlockSplitBloomFilter(FILTER_BYTES);
        Arrays.setAll(batches, i -> randomBatch(random));
        for (Batch batch : batches) {
            for (int i = 0; i < BATCH; i++) {
                if (random.nextBoolean()) {
                    insert(theirs.hash(batch.longs[i]));
                    insert(theirs.hash(batch.binaries[i]));
                }
            }
        }
        random.longs(FILTER_VALUES - BATCHES * BATCH).forEach(this::insert);
    }

    @TearDown
    public void close() {
        ours.close();
    }

    @Benchmark
    public BitSet checkLongsPqskip() {
        return ours.mayContainLongs(next().longs, 0, BATCH);
    }

    @Benchmark
    public int checkLongsOneByOnePqskip() {
        int present = 0;
        for (long value : next().longs) {
            present += ours.mayContainLong(value) ? 1 : 0;
        }
        return present;
    }

    @Benchmark
    public int checkLongsParquetJava() {
        int present = 0;
        for (long value : next().longs) {
            present += theirs.findHash(theirs.hash(value)) ? 1 : 0;
        }
        return present;
    }

    @Benchmark
    public void insertLongsPqskip() {
        ours.insertLongs(next().longs, 0, BATCH);
    }

    @Benchmark
    public void insertLongsParquetJava() {
        for (long value : next().longs) {
            theirs.insertHash(theirs.hash(value));
        }
    }

    @Benchmark
    public BitSet checkStringsPqskip() {
        return ours.mayContainBinaries(next().page);
    }

    @Benchmark
    public BitSet checkStringsThroughAnAdapterPqskip() {
        return ours.mayContainBinaries(next().adapted);
    }

    @Benchmark
    public BitSet checkStringsInSeparateArraysPqskip() {
        return ours.mayContainBinaries(next().separate);
    }

    @Benchmark
    public int checkStringsParquetJava() {
        int present = 0;
        for (Binary value : next().binaries) {
            present += theirs.findHash(theirs.hash(value)) ? 1 : 0;
        }
        return present;
    }

    @Benchmark
    public void insertStringsPqskip() {
        ours.insertBinaries(next().page);
    }

    @Benchmark
    public void insertStringsParquetJava() {
        for (Binary value : next().binaries) {
            theirs.insertHash(theirs.hash(value));
        }
    }

    private Batch next() {
        return batches[turn++ & (BATCHES - 1)];
    }

    private void insert(long hash) {
        ours.insertHash(hash);
        theirs.insertHash(hash);
    }

    private static Batch randomBatch(Random random) {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        byte[][] separate = new byte[BATCH][];
        int[] offsets = new int[BATCH + 1];
        for (int i = 0; i < BATCH; i++) {
            String digits = String.format("%016x", random.nextLong()).repeat(3);
            separate[i] = digits.substring(0, random.nextInt(16, 41)).getBytes(UTF_8);
            stream.writeBytes(separate[i]);
            offsets[i + 1] = stream.size();
        }
        byte[] data = stream.toByteArray();
        Binary[] binaries = new Binary[BATCH];
        Arrays.setAll(binaries, i -> Binary.fromConstantByteArray(data, offsets[i], separate[i].length));
        return new Batch(
                random.longs(BATCH).toArray(),
                binaries,
                BinaryValues.ofOffsets(data, offsets, BATCH),
                BinaryValues.of(BATCH, i -> data, i -> offsets[i], i -> offsets[i + 1]),
                BinaryValues.of(separate));
    }
}
