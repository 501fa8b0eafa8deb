import dev.pqskip.*;
import java.nio.file.Path;

class FindUser {
    public static void main(String[] args) throws Exception {
        try (Pruner pruner = Pruner.of(Predicate.eq(Column.of("user_id"), Scalar.of(424242)))) {
            System.out.println(pruner.prune(Path.of(args[0])).kept()); // [2, 6]
        }
    }
}
