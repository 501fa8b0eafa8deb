package dev.pqskip;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Finds the native library: at an explicit path, on the library path, or else in the jar. */
final class NativeLoader {
    private static final String PATH_PROPERTY = "pqskip.library.path";
    private static final String TMPDIR_PROPERTY = "pqskip.tmpdir";
    private static final String FILE_NAME = System.mapLibraryName("pqskip_jni");

    private NativeLoader() {}

    static void load() {
        String explicit = System.getProperty(PATH_PROPERTY);
        if (explicit != null) {
            loadFile(Path.of(explicit), "the property " + PATH_PROPERTY + " names it");
            return;
        }
        for (String folder : System.getProperty("java.library.path", "").split(File.pathSeparator)) {
            File installed = new File(folder, FILE_NAME);
            if (!folder.isEmpty() && installed.isFile()) {
                loadFile(installed.toPath(), "it is on java.library.path");
                return;
            }
        }
        loadFromJar(platform());
    }

    /** The folder in the jar, as bindings/jni/build names it. */
    private static String platform() {
        String os = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace(" ", "");
        String arch = System.getProperty("os.arch").toLowerCase(Locale.ROOT);
        return (os.startsWith("mac") ? "macos" : os) + "-" + (arch.equals("amd64") ? "x86_64" : arch);
    }

    /** Each class loader gets a copy of its own, since the JVM lends one file to only one of them. */
    private static void loadFromJar(String platform) {
        Path folder = Path.of(System.getProperty(TMPDIR_PROPERTY, System.getProperty("java.io.tmpdir")));
        String remedy = "set the property " + TMPDIR_PROPERTY + " to a folder that allows writing and executing";
        try (InputStream library = NativeLoader.class.getResourceAsStream("native/" + platform + "/" + FILE_NAME)) {
            if (library == null) {
                throw new UnsatisfiedLinkError("This pqskip jar has no native library for " + platform
                        + ". Build the jar on that platform, or set the property " + PATH_PROPERTY + " to the path of "
                        + FILE_NAME + ".");
            }
            Path copy = Files.createTempFile(folder, "pqskip", FILE_NAME);
            try {
                // Writing in place keeps the owner-only permissions of the temporary file.
                try (OutputStream out = Files.newOutputStream(copy)) {
                    library.transferTo(out);
                }
                loadFile(copy, "it was copied from the jar; if that folder is mounted noexec, " + remedy);
            } finally {
                Files.delete(copy);
            }
        } catch (IOException e) {
            throw failure("Cannot copy pqskip's native library to " + folder + " (" + e + "): " + remedy, e);
        }
    }

    private static void loadFile(Path file, String origin) {
        try {
            System.load(file.toAbsolutePath().toString());
        } catch (UnsatisfiedLinkError e) {
            throw failure("Cannot load pqskip's native library " + file + " (" + origin + "): " + e.getMessage(), e);
        }
    }

    private static UnsatisfiedLinkError failure(String message, Throwable cause) {
        UnsatisfiedLinkError error = new UnsatisfiedLinkError(message);
        error.initCause(cause);
        return error;
    }
}
