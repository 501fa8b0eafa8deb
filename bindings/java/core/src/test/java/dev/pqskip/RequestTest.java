package dev.pqskip;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** samples/README.md says where the values of {@link TestFiles#LOGS} are. Its row groups have 200 rows. */
class RequestTest {
    private static final Predicate USER = Predicate.eq(Column.of("user_id"), Scalar.of(424242));
    private static final Column DAY = Column.of("day");

    private static Verdicts prune(Path path, Predicate predicate, Request request) throws IOException {
        RangeReader file = TestFiles.reader(path);
        try (Footer footer = Footer.read(file);
                Pruner pruner = Pruner.of(predicate)) {
            return pruner.decoder(footer, request).run(file);
        }
    }

    @Test
    void aRequestHasAScopeAndItsKindsOfEvidence() throws IOException {
        Verdicts scoped = prune(TestFiles.LOGS, USER, Request.ALL.rowGroups(1, 2, 3).rows(RowSet.of(450, 1600)));
        assertEquals(RowSet.of(450, 600), scoped.rows());
        assertEquals(List.of(Reason.FILTER, Reason.OUT_OF_SCOPE), List.of(scoped.reason(3), scoped.reason(6)));

        assertEquals(List.of(2), prune(TestFiles.LOGS, USER, Request.ALL.split(0, Files.size(TestFiles.LOGS) / 2)).kept());
        assertEquals(RowSet.of(0, 1600), prune(TestFiles.LOGS, USER, Request.ALL.evidence(Evidence.INDEX)).rows());
        assertThrows(IndexOutOfBoundsException.class, () -> prune(TestFiles.LOGS, USER, Request.ALL.rowGroups(8)));
    }

    @Test
    void constantsDecideAColumnThatTheFileLacks() throws IOException {
        Predicate third = Predicate.eq(DAY, Scalar.of(3));
        Request older = Request.ALL.constants(Constants.NONE.withIfMissing(DAY, Scalar.NULL));
        assertEquals(Reason.CONSTANTS, prune(TestFiles.LOGS, third, older).reason(0));
        assertTrue(prune(TestFiles.LOGS, third, Request.ALL.constants(Constants.NONE.with(DAY, Scalar.of(3)))).everyRowMatches(0));
        try (Pruner pruner = Pruner.of(third)) {
            assertTrue(pruner.mayMatch(Constants.ofPath("logs/day=03/a.parquet")));
            assertFalse(pruner.mayMatch(Constants.ofPath("logs/day=4/a.parquet")));
        }
    }

    @Test
    void mapsListsAndFieldIdsPrune(@TempDir Path folder) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("""
                message m {
                  required int32 id = 7;
                  repeated int32 list;
                  required group map (MAP) {
                    repeated group key_value { required int32 key; required group value { required int32 x; } }
                  }
                }""");
        Path file = TestFiles.write(folder.resolve("nested.parquet"), schema, 3, (row, id) ->
                row.append("id", id).append("list", id).addGroup("map").addGroup(0).append("key", id).addGroup("value").append("x", -id));
        Scalar second = Scalar.of(150);
        for (Predicate predicate : List.of(
                Predicate.eq(Column.byFieldId(7), second),
                Predicate.listOverlaps(Column.of("list"), List.of(second, Scalar.of(-1))),
                Predicate.mapHasKey(Column.of("map"), second),
                Predicate.eq(Column.of("map").mapValue(second).field("x"), Scalar.of(-150)),
                Predicate.anyReading(List.of(Predicate.in(Column.of("id"), 150), Predicate.in(Column.of("id"), 151))))) {
            assertEquals(List.of(1), prune(file, predicate, Request.ALL).kept());
        }
    }

    @Test
    void aFileSetReadsOnlyTheFootersThatItNeeds(@TempDir Path folder) throws IOException {
        ListedFile logs = ListedFile.of(TestFiles.LOGS);
        ListedFile damaged = ListedFile.of(Files.write(folder.resolve("damaged.parquet"), new byte[100]));
        ListedFile absent = new ListedFile("absent", 100, FileTags.NONE, Optional.empty());
        List<FileSet.Entry> entries = List.of(
                FileSet.Entry.of(logs), FileSet.Entry.of(damaged), FileSet.Entry.of(absent).with(Constants.ofPath("day=4/a")));
        Map<Integer, FileVerdicts> answers = new HashMap<>();
        try (FileSet files = FileSet.of(entries);
                Pruner pruner = Pruner.of(Predicate.and(USER, Predicate.eq(DAY, Scalar.of(3))))) {
            pruner.decoder(files, Request.ALL).runEach(files.sources(Store.LOCAL), answer -> answers.put(answer.file(), answer));
            assertThrows(IllegalStateException.class, () -> files.footer(2));
            try (FileSet cached = FileSet.of(entries, files.encodeCache());
                    Footer footer = cached.footer(0)) {
                assertEquals(1600, footer.rowCount());
                assertEquals(List.of(true, Optional.empty()), List.of(cached.isCacheCurrent(), cached.cacheWarning()));
            }
        }
        assertEquals(RowSet.of(400, 600, 1200, 1400), answers.get(0).rows());
        assertTrue(answers.get(1).failure().isPresent() && answers.get(1).rows().equals(RowSet.ALL));
        assertEquals(new FileVerdicts(2, RowSet.of(), Optional.empty(), Optional.empty()), answers.get(2));
    }

    @Test
    void aFileThatTakesAnothersPlaceHasOtherTags(@TempDir Path folder) throws IOException {
        Path first = Files.setLastModifiedTime(Files.writeString(folder.resolve("a"), "a"), FileTime.fromMillis(0));
        Path second = Files.setLastModifiedTime(Files.writeString(folder.resolve("b"), "b"), FileTime.fromMillis(0));
        FileTags before = FileTags.of(first);
        assertEquals(before, FileTags.of(first));
        assertNotEquals(before, FileTags.of(Files.move(second, first, StandardCopyOption.REPLACE_EXISTING)));
    }
}
