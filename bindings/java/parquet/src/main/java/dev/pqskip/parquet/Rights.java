package dev.pqskip.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.Shell;

/** A file's or a folder's POSIX mode and group, and whether an access control list may overrule them. */
record Rights(int mode, String group, boolean hasAcl) {
    private static final int FILES_PER_PROCESS = 256;

    static Rights of(FileStatus file) throws IOException {
        return of(List.of(file)).iterator().next();
    }

    /** The distinct rights among these files. */
    static Set<Rights> of(Collection<FileStatus> files) throws IOException {
        Set<Rights> rights = new HashSet<>();
        List<String> local = new ArrayList<>();
        for (FileStatus file : files) {
            Optional<java.nio.file.Path> path = HadoopFile.localPathOf(file.getPath());
            if (path.isPresent()) {
                local.add(path.get().toString());
            } else {
                rights.add(new Rights(file.getPermission().toShort() & 0777, file.getGroup(), file.hasAcl()));
            }
        }
        for (int from = 0; from < local.size(); from += FILES_PER_PROCESS) {
            ofLocal(local.subList(from, Math.min(local.size(), from + FILES_PER_PROCESS))).forEach(rights::add);
        }
        return rights;
    }

    /** The folder of a file and, if it is reached through a link, the real one too. */
    static List<Path> foldersOf(Path file) throws IOException {
        Optional<java.nio.file.Path> local = HadoopFile.localPathOf(file);
        return local.isEmpty()
                ? List.of(file.getParent())
                : List.of(file.getParent(), new Path("file", null, local.get().toRealPath().getParent().toString()));
    }

    /** Hadoop too asks {@code ls}, but once for each file, and it drops the mark of a list, which Java cannot see. */
    private static Stream<Rights> ofLocal(List<String> paths) throws IOException {
        String[] command = Stream.concat(Stream.of("ls", "-dlLnq", "--"), paths.stream()).toArray(String[]::new);
        return Shell.execCommand(command).lines().map(line -> line.split(" +", 5)).map(fields -> {
            int mode = 0;
            for (char right : fields[0].substring(1, 10).toCharArray()) {
                mode = mode << 1 | ("-ST".indexOf(right) < 0 ? 1 : 0);
            }
            return new Rights(mode, fields[3], fields[0].endsWith("+"));
        });
    }
}
