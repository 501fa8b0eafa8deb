package dev.pqskip;

import static dev.pqskip.TestFiles.serializedCopy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

/** samples/README.md says where the user is. */
class SerializationTest {
    private static final Column USER = Column.of("USER_ID").ignoringCase();

    private static List<Integer> keptByACopy(Predicate predicate) throws Exception {
        try (Pruner pruner = Pruner.of(serializedCopy(predicate), serializedCopy(ReadOptions.DEFAULT))) {
            return pruner.prune(TestFiles.LOGS).kept();
        }
    }

    @Test
    void eachKindOfNodeSurvives() throws Exception {
        Predicate text = Predicate.like(Column.of("message"), "%", '\\');
        assertEquals(List.of(2, 6), keptByACopy(Predicate.and(Predicate.in(USER, 424242), text)));
        assertEquals(List.of(2, 6), keptByACopy(Predicate.in(USER, List.of(Scalar.of(424242), Scalar.NULL))));
        assertEquals(List.of(2, 6), keptByACopy(Predicate.not(Predicate.notEq(USER, Scalar.of(424242)))));
    }

    @Test
    void aDeepChainDoesNotOverflowTheStack() throws Exception {
        Predicate user = Predicate.eq(USER, serializedCopy(Scalar.of(424242)));
        Predicate chain = user;
        for (int i = 0; i < 20_000; i++) {
            chain = Predicate.and(chain, user);
        }
        assertEquals(List.of(2, 6), keptByACopy(chain));
    }

    @Test
    void valuesStayEqual() throws Exception {
        for (var value : List.of(USER, FileTags.IGNORED, FileTags.ofMtime(1).withEtag("a"), RowSet.of(1, 5))) {
            assertEquals(value, serializedCopy(value));
        }
    }
}
