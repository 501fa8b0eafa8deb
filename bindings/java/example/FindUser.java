import dev.pqskip.*;
import java.nio.file.Path;

class FindUser {
    public static void main(String[] args) throws Exception {
        Predicate predicate = Predicate.eq(Column.of("user_id"), Scalar.of(424242));
        try (Pruner pruner = Pruner.of(predicate)) {
            Verdicts verdicts = pruner.prune(Path.of(args[0]));
            System.out.println(verdicts.kept()); // [2, 6]
        }
    }
}
