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
    /** Tells the library which class to bind to, since a shading build moves it. bindings/jni/link.c reads it. */
    private static final String CLASS_PROPERTY = "pqskip.loading";
    private static final String FILE_NAME = System.mapLibraryName("pqskip_jni");

    private NativeLoader() {}

    static void load() {
        String explicit = System.getProperty(PATH_PROPERTY);
        if (explicit != null) {
            loadInstalled(Path.of(explicit), "the property " + PATH_PROPERTY + " names it");
            return;
        }
        for (String folder : System.getProperty("java.library.path", "").split(File.pathSeparator)) {
            File installed = new File(folder, FILE_NAME);
            if (!folder.isEmpty() && installed.isFile()) {
                loadInstalled(installed.toPath(), "it is on java.library.path");
                return;
            }
        }
        loadFromJar(platform());
    }

    /** The folder in the jar, as bindings/jni/build names it. */
    private static String platform() {
        String os = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace(" ", "");
        String arch = System.getProperty("os.arch").toLowerCase(Locale.ROOT);
        return (os.startsWith("mac") ? "macos" : os) + "-" + arch.replace("amd64", "x86_64").replace("arm64", "aarch64");
    }

    /** A loaded file serves one class of one loader, so whoever comes second takes a copy. */
    private static void loadInstalled(Path file, String origin) {
        try {
            loadFile(file, origin);
        } catch (UnsatisfiedLinkError inPlace) {
            try (InputStream library = Files.newInputStream(file)) {
                loadCopy(library, file.toString());
            } catch (IOException | UnsatisfiedLinkError e) {
                inPlace.addSuppressed(e);
                throw inPlace;
            }
        }
    }

    private static void loadFromJar(String platform) {
        try (InputStream library = NativeLoader.class.getResourceAsStream("native/" + platform + "/" + FILE_NAME)) {
            if (library == null) {
                throw new UnsatisfiedLinkError("This pqskip jar has no native library for " + platform
                        + ". Build the jar on that platform, or set the property " + PATH_PROPERTY + " to the path of "
                        + FILE_NAME + ".");
            }
            loadCopy(library, "the jar");
        } catch (IOException e) {
            throw failure("Cannot read pqskip's native library from its jar: " + e, e);
        }
    }

    private static void loadCopy(InputStream library, String source) {
        Path folder = Path.of(System.getProperty(TMPDIR_PROPERTY, System.getProperty("java.io.tmpdir")));
        String remedy = "set the property " + TMPDIR_PROPERTY + " to a folder that allows writing and executing";
        try {
            Path copy = Files.createTempFile(folder, "pqskip", FILE_NAME);
            try {
                // Writing in place keeps the owner-only permissions of the temporary file.
                try (OutputStream out = Files.newOutputStream(copy)) {
                    library.transferTo(out);
                }
                loadFile(copy, "it was copied from " + source + "; if that folder is mounted noexec, " + remedy);
            } finally {
                Files.delete(copy);
            }
        } catch (IOException e) {
            throw failure("Cannot copy pqskip's native library to " + folder + " (" + e + "): " + remedy, e);
        }
    }

    private static void loadFile(Path file, String origin) {
        String cannot = "Cannot load pqskip's native library " + file + " (" + origin + "): ";
        // A literal is one object in the whole JVM, so this excludes the other class loaders too.
        synchronized (CLASS_PROPERTY) {
            System.setProperty(CLASS_PROPERTY, Native.class.getName().replace('.', '/'));
            try {
                System.load(file.toAbsolutePath().toString());
                // Loading does nothing if a relocated copy of these classes has the file already.
                Native.version();
            } catch (NoSuchMethodError e) {
                throw failure(cannot + "it is of another release than this jar", e);
            } catch (UnsatisfiedLinkError e) {
                throw failure(cannot + e.getMessage(), e);
            } finally {
                System.clearProperty(CLASS_PROPERTY);
            }
        }
    }

    private static UnsatisfiedLinkError failure(String message, Throwable cause) {
        UnsatisfiedLinkError error = new UnsatisfiedLinkError(message);
        error.initCause(cause);
        return error;
    }
}
