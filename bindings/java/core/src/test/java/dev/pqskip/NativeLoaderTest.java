package dev.pqskip;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.Reference;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each test loads the classes afresh, in a loader of its own. */
class NativeLoaderTest {
    private static final URL CLASSES = Pqskip.class.getProtectionDomain().getCodeSource().getLocation();

    @TempDir
    Path folder;

    @Test
    void severalClassLoadersEachLoadTheLibraryAndLeaveNoFile() throws Exception {
        assertEquals(System.getProperty("pqskip.version"), Pqskip.version());
        assertTrue(List.of("portable", "avx2", "avx512", "neon").contains(Pqskip.kernel()));
        assertEquals(Pqskip.version(), versionWith(Map.of("pqskip.tmpdir", folder.toString())));
        try (Stream<Path> left = Files.list(folder)) {
            assertEquals(List.of(), left.toList());
        }
    }

    @Test
    void aLibraryOutsideTheJarServesAnyPlatform() throws Exception {
        String explicit = copyLibrary("explicit").toString();
        assertEquals(Pqskip.version(), versionWith(Map.of("os.arch", "sparc", "pqskip.library.path", explicit)));
        String installed = copyLibrary("installed").getParent().toString();
        assertEquals(Pqskip.version(), versionWith(Map.of("os.arch", "sparc", "java.library.path", installed)));
    }

    @Test
    void aLibraryOutsideTheJarServesASecondClassLoader() throws Exception {
        Map<String, String> properties = Map.of("pqskip.library.path", copyLibrary("shared").toString());
        assertEquals(Pqskip.version(), with(properties, first -> {
            Object version = first.loadClass(Pqskip.class.getName()).getMethod("version").invoke(null);
            assertEquals(version, versionWith(properties));
            Reference.reachabilityFence(first);
            return version;
        }));
    }

    /** Only the folder that the loader should pick holds a library that loads. */
    @ParameterizedTest
    @CsvSource({"amd64, x86_64, aarch64", "x86_64, x86_64, aarch64", "aarch64, aarch64, x86_64", "arm64, aarch64, x86_64"})
    void oneJarServesBothProcessors(String arch, String own, String other) throws Exception {
        Path library = copyLibrary("dev/pqskip/native/any-" + own);
        Path wrong = Files.createDirectory(folder.resolve("dev/pqskip/native/any-" + other));
        Files.createFile(wrong.resolve(library.getFileName()));
        assertEquals(Pqskip.version(), versionWith(Map.of("os.name", "Any", "os.arch", arch), folder.toUri().toURL()));
    }

    @Test
    void aFailureNamesTheCauseAndTheRemedy() {
        String missing = folder.resolve("missing").toString();
        assertFails(Map.of("os.arch", "sparc"), "-sparc", "pqskip.library.path");
        assertFails(Map.of("pqskip.library.path", missing), missing, "pqskip.library.path");
        assertFails(Map.of("pqskip.tmpdir", missing), missing, "pqskip.tmpdir");
    }

    /** A Spark executor makes its options before it knows whether it can prune. */
    @Test
    void makingAValueLoadsNoLibrary() throws Exception {
        assertEquals(ReadOptions.class.getName(), with(Map.of("os.arch", "sparc"), loader -> {
            Class<?> options = loader.loadClass(ReadOptions.class.getName());
            return options.getMethod("withRequestCost", long.class).invoke(options.getField("DEFAULT").get(null), 1L);
        }).getClass().getName());
    }

    private static void assertFails(Map<String, String> properties, String cause, String remedy) {
        Throwable error = assertThrows(InvocationTargetException.class, () -> versionWith(properties)).getCause();
        String message = assertInstanceOf(UnsatisfiedLinkError.class, error).getMessage();
        assertTrue(message.contains(cause) && message.contains(remedy), message);
    }

    private static Object versionWith(Map<String, String> properties, URL... more) throws Exception {
        return with(properties, loader -> loader.loadClass(Pqskip.class.getName()).getMethod("version").invoke(null), more);
    }

    private interface Use {
        Object of(ClassLoader loader) throws Exception;
    }

    private static Object with(Map<String, String> properties, Use use, URL... more) throws Exception {
        Properties before = (Properties) System.getProperties().clone();
        System.getProperties().putAll(properties);
        URL[] classPath = Stream.concat(Stream.of(CLASSES), Stream.of(more)).toArray(URL[]::new);
        try (URLClassLoader loader = new URLClassLoader(classPath, null)) {
            return use.of(loader);
        } finally {
            System.setProperties(before);
        }
    }

    private Path copyLibrary(String into) throws Exception {
        try (Stream<Path> files = Files.walk(Path.of(CLASSES.toURI()).resolve("dev/pqskip/native"))) {
            Path library = files.filter(Files::isRegularFile).findFirst().orElseThrow();
            return Files.copy(library, Files.createDirectories(folder.resolve(into)).resolve(library.getFileName()));
        }
    }
}
