package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.cli.pack.JobJar;
import io.millrace.tuning.run.LibJars;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarFile;
import java.util.jar.JarInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class LibraryLoaderTest {
    @TempDir
    Path folder;

    private Path jobJar;
    private Path picocli;
    private ClassLoader loader;

    @BeforeEach
    void pack() throws IOException {
        Path lib = Files.createDirectory(folder.resolve("lib"));
        picocli = LibJars.sourceOf(CommandLine.class);
        Files.copy(picocli, lib.resolve("picocli.jar"));
        // "Aa", "BB" and "C#" have one hash code.
        jar(lib.resolve("a.jar"), "Aa", "first", "shared", "of a", "META-INF/versions/9/shared", "not multi-release");
        jar(
                lib.resolve("b.jar"),
                JarFile.MANIFEST_NAME,
                "Multi-Release: true\n",
                "BB",
                "second",
                "shared",
                "of b",
                "META-INF/versions/999/shared",
                "too new",
                "META-INF/versions/11/shared",
                "of b for 11",
                "META-INF/versions/9/shared",
                "of b for 9");
        jobJar = folder.resolve("millrace.jar");
        JobJar.main(new String[] {"target/classes", lib.toString(), jobJar.toString()});
        loader = new LibraryLoader(Libraries.in(jobJar.toFile()), getClass().getClassLoader());
    }

    @Test
    void theEntriesAreTheLaunchersAlone() throws IOException {
        try (JarFile jar = new JarFile(jobJar.toFile());
                JarInputStream stream = new JarInputStream(Files.newInputStream(jobJar))) {
            assertThat(jar.stream().map(ZipEntry::getName))
                    .contains("io/millrace/cli/Main.class")
                    .allMatch(name -> name.matches("META-INF/MANIFEST.MF|io/millrace/cli/[^/]+\\.class"));
            assertThat(stream.getManifest().getMainAttributes().getValue("Main-Class"))
                    .isEqualTo(Main.class.getName());
        }
        assertThat(Libraries.in(picocli.toFile())).isNull();
    }

    @Test
    void aLibrarysClassWinsAndKnowsItsVersionAndJar() throws Exception {
        Thread.currentThread().interrupt();
        Class<?> type = loader.loadClass(CommandLine.class.getName());
        assertThat(Thread.interrupted()).isTrue();

        assertThat(type.getClassLoader()).isSameAs(loader);
        assertThat(type.getPackage().getImplementationVersion()).isEqualTo(CommandLine.VERSION);
        assertThat(LibJars.sourceOf(type)).hasFileName("picocli.jar").hasSameBinaryContentAs(picocli);
        assertThat(loader.loadClass(Test.class.getName())).isSameAs(Test.class);
    }

    @Test
    void resourcesComeInTheOrderOfTheJarsAndForThisRelease() throws IOException {
        assertThat(texts("Aa")).containsExactly("first");
        assertThat(texts("BB")).containsExactly("second");
        assertThat(texts("C#")).isEmpty();
        assertThat(texts("shared")).containsExactly("of a", "of b for 11");
        assertThat(loader.getResourceAsStream("shared")).hasContent("of a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aJarThatIsOverwrittenInUseSaysSo(boolean isCutShort) throws IOException {
        Files.write(jobJar, new byte[isCutShort ? 0 : (int) Files.size(jobJar)]);

        assertThatThrownBy(() -> loader.loadClass(CommandLine.class.getName()))
                .hasMessageContaining("millrace.jar is damaged, or was overwritten");
    }

    private List<String> texts(String name) throws IOException {
        List<String> texts = new ArrayList<>();
        for (URL resource : Collections.list(loader.getResources(name))) {
            try (InputStream in = resource.openStream()) {
                texts.add(new String(in.readAllBytes(), UTF_8));
            }
        }
        return texts;
    }

    private static void jar(Path file, String... namesAndTexts) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(file))) {
            for (int i = 0; i < namesAndTexts.length; i += 2) {
                out.putNextEntry(new ZipEntry(namesAndTexts[i]));
                out.write(namesAndTexts[i + 1].getBytes(UTF_8));
            }
        }
    }
}
