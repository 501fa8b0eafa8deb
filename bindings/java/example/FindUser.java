import dev.pqskip.Column;
import dev.pqskip.Predicate;
import dev.pqskip.Pruner;
import dev.pqskip.Scalar;
import dev.pqskip.Verdicts;
import java.io.IOException;
import java.nio.file.Path;

/** Prints the row groups of a file that may hold a user: java -cp pqskip-core-1.0.0.jar FindUser.java FILE */
final class FindUser {
    public static void main(String[] args) throws IOException {
        Predicate predicate = Predicate.eq(Column.of("user_id"), Scalar.of(424242));
        try (Pruner pruner = Pruner.of(predicate)) {
            Verdicts verdicts = pruner.prune(Path.of(args[0]));
            System.out.println(verdicts.kept()); // [2, 6]
        }
    }
}
