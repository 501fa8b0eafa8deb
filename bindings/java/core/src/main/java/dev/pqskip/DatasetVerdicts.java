package dev.pqskip;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The answers for each file of a {@link Dataset}. It is immutable. */
public final class DatasetVerdicts {
    private final List<Optional<Verdicts>> files;

    private DatasetVerdicts(List<Optional<Verdicts>> files) {
        this.files = files;
    }

    /** Copies native verdicts, and frees them. */
    static DatasetVerdicts drain(long address, int fileCount) {
        return Convert.using(address, Native::datasetVerdictsFree, all ->
                new DatasetVerdicts(IntStream.range(0, fileCount).mapToObj(file -> copy(all, file)).toList()));
    }

    private static Optional<Verdicts> copy(long all, int file) {
        long verdicts = Native.datasetVerdictsFile(all, file);
        return verdicts == 0 ? Optional.empty() : Optional.of(Verdicts.drain(verdicts));
    }

    /** How many files the dataset has. */
    public int fileCount() {
        return files.size();
    }

    /** Whether a file has to be opened: because one of its row groups is kept, or because it is unreadable. */
    public boolean keepsFile(int file) {
        return file(file).map(verdicts -> !verdicts.kept().isEmpty()).orElse(true);
    }

    /** The files that have to be opened, in order. */
    public List<Integer> keptFiles() {
        return IntStream.range(0, files.size()).filter(this::keepsFile).boxed().toList();
    }

    /** One file's verdicts. It is empty for an unreadable file, which has to be kept whole. */
    public Optional<Verdicts> file(int file) {
        return files.get(file);
    }
}
