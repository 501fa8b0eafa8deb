package dev.pqskip;

/**
 * A failure that the input caused. A wrong call throws {@link IllegalArgumentException},
 * {@link IndexOutOfBoundsException} or {@link IllegalStateException} instead.
 */
public final class PqskipException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What went wrong. Later releases may add kinds. */
    public enum Kind {
        /** Stored bytes do not follow their format. */
        CORRUPT,
        /** The input is valid, but uses something that this release does not know. */
        UNSUPPORTED,
        /** The input is encrypted. */
        ENCRYPTED,
        /** The input is past a documented limit. */
        LIMIT_EXCEEDED,
        /** A large native allocation failed. */
        OUT_OF_MEMORY,
        /** A range that the result cannot do without was failed. */
        READ_FAILED,
        /** A bug in pqskip, which was contained. Close the handles that the call was changing. */
        INTERNAL
    }

    private final Kind kind;

    PqskipException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    /** What went wrong. The message names the cause. */
    public Kind kind() {
        return kind;
    }

    /** The exception for one of the {@code PQSKIP_ERROR_} codes. */
    static RuntimeException forStatus(int status, String message) {
        return switch (status) {
            case 1 -> new IllegalArgumentException(message);
            case 2 -> new IndexOutOfBoundsException(message);
            case 3 -> new IllegalStateException(message);
            case 4 -> new PqskipException(Kind.CORRUPT, message);
            case 5 -> new PqskipException(Kind.UNSUPPORTED, message);
            case 6 -> new PqskipException(Kind.ENCRYPTED, message);
            case 7 -> new PqskipException(Kind.LIMIT_EXCEEDED, message);
            case 8 -> new PqskipException(Kind.OUT_OF_MEMORY, message);
            case 9 -> new PqskipException(Kind.READ_FAILED, message);
            default -> new PqskipException(Kind.INTERNAL, message);
        };
    }
}
