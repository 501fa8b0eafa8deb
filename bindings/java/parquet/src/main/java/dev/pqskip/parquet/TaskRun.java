package dev.pqskip.parquet;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.pqskip.ChunkBuilder;
import dev.pqskip.Decoder;
import dev.pqskip.FileTags;
import dev.pqskip.Footer;
import dev.pqskip.IndexBuilder;
import dev.pqskip.Page;
import dev.pqskip.RangeReader;
import dev.pqskip.ReadOptions;
import dev.pqskip.SegmentBuilder;
import dev.pqskip.Task;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;

/** One attempt at a task: it reads the task's files with parquet-java, and writes the segment. */
final class TaskRun implements Closeable {
    /** A smaller row group seldom has a second page, so its other columns are not read just to find theirs. */
    private static final int ROWS_WORTH_LOCATING = 8192;
    private static final ReadOptions MERGING = ReadOptions.DEFAULT.withRequestCost(1 << 20).withMaxBytesInFlight(16 << 20);

    private final SegmentBuilder segment;
    private final Configuration conf;
    /** Null until keys are spilled. */
    private FileChannel scratch;

    TaskRun(Task task, Configuration conf) {
        this.segment = SegmentBuilder.of(task);
        this.conf = conf;
    }

    String name() {
        return segment.name();
    }

    /** Reads the task's file at this place, and tells of the columns that it has but cannot be indexed by. */
    List<String> read(int place, Path path) throws IOException {
        HadoopFile file = HadoopFile.at(path, conf);
        Optional<java.nio.file.Path> local = HadoopFile.localPathOf(file.status().getPath());
        if (local.isPresent()) {
            FileTags.awaitSettled(local.get());
        }
        InputFile input = HadoopInputFile.fromStatus(file.status(), conf);
        try (SharedStream stream = new SharedStream(input);
                Footer footer = Footer.read(stream.remembered());
                ParquetFileReader reader = new ParquetFileReader(input, wholeFile(path), stream);
                file;
                IndexBuilder builder = segment.fileDecoder(place, footer, MERGING).run(file)) {
            Set<Integer> indexed = IntStream.of(builder.leavesToRead()).boxed().collect(Collectors.toSet());
            for (Footer.Leaf leaf : footer.leaves()) {
                for (int group = 0; group < footer.rowGroupCount(); group++) {
                    try (ChunkBuilder chunk = indexed.contains(leaf.index()) ? builder.openChunk(group, leaf.index()) : null) {
                        new Chunk(footer, group, leaf).read(stream.remembered(), reader, builder, Optional.ofNullable(chunk));
                    }
                }
            }
            segment.closeFile(place, HadoopFile.at(path, conf).tags());
            return builder.notes().stream().filter(note -> !note.isMissing()).map(IndexBuilder.Note::message).toList();
        } catch (IllegalStateException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Writes the segment, and gives its report. {@code inputs} reads the segments or the sidecar that it replaces. */
    byte[] write(Decoder.Sources inputs, OutputStream out) throws IOException {
        ByteArrayOutputStream report = new ByteArrayOutputStream();
        Decoder.Sources sources = (source, offset, destination) -> {
            if (source == Task.SCRATCH_SOURCE) {
                RangeReader.of(scratch).readFully(offset, destination);
            } else {
                inputs.readFully(source, offset, destination);
            }
        };
        segment.writer(MERGING).runEach(sources, piece -> (piece.isReport() ? report : out).write(piece.bytes()));
        return report.toByteArray();
    }

    @Override
    public void close() throws IOException {
        segment.close();
        if (scratch != null) {
            scratch.close();
        }
    }

    private ParquetReadOptions wholeFile(Path path) {
        return HadoopReadOptions.builder(conf, path).withRecordFilter(FilterCompat.NOOP).withUseHadoopVectoredIo(false).build();
    }

    private void spill() throws IOException {
        for (SegmentBuilder.Spill keys : segment.spill(SegmentBuilder.SPILL_BYTES).stream().toList()) {
            if (scratch == null) {
                scratch = FileChannel.open(Files.createTempFile("pqskip", ".keys"), READ, WRITE, DELETE_ON_CLOSE);
            }
            Channels.newOutputStream(scratch.position(keys.offset())).write(keys.bytes());
        }
    }

    private final class Chunk {
        private final Footer footer;
        private final int rowGroup;
        private final Footer.Leaf leaf;

        Chunk(Footer footer, int rowGroup, Footer.Leaf leaf) {
            this.footer = footer;
            this.rowGroup = rowGroup;
            this.leaf = leaf;
        }

        /** Its bytes are read once: for their hash, for their pages' headers, and for parquet-java to decode. */
        void read(RememberedReads file, ParquetFileReader reader, IndexBuilder builder, Optional<ChunkBuilder> keys)
                throws IOException {
            Footer.RowGroup group = footer.rowGroup(rowGroup);
            boolean locates = group.rowCount() > ROWS_WORTH_LOCATING && builder.needsPages(rowGroup, leaf.index());
            if (group.rowCount() > 0 && (keys.isPresent() || locates)) {
                Footer.Chunk stored = footer.chunk(rowGroup, leaf.index());
                if (stored.compressedBytes() > Math.min(footer.fileSize() - stored.offset(), Integer.MAX_VALUE - 8)) {
                    throw new IOException("a chunk of column " + leaf.column() + " ends past the file's end, or past 2 GiB");
                }
                file.forget();
                byte[] bytes = file.hold(stored.offset(), (int) stored.compressedBytes());
                keys.ifPresent(chunk -> chunk.addStoredBytes(bytes, 0, bytes.length));
                PageHeaders headers = new PageHeaders(bytes, stored.offset());
                long[] rows = keys.isPresent() || leaf.isRepeated()
                        ? IndexFeeder.decode(reader, rowGroup, leaf, headers.entries(), keys, TaskRun.this::spill)
                        : IntStream.of(headers.entries()).asLongStream().toArray();
                List<Page> pages = headers.withRows(rows, group);
                if (locates && !pages.isEmpty()) {
                    builder.setPages(rowGroup, leaf.index(), pages);
                }
            }
            keys.ifPresent(ChunkBuilder::commit);
            spill();
        }
    }
}
