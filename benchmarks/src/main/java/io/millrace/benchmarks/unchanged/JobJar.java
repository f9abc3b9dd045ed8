package io.millrace.benchmarks.unchanged;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;

/** A jar of MapReduce programs, whose manifest names the class to start. */
public enum JobJar {
    /** Hadoop's examples, as Apache released them. */
    EXAMPLES,
    WORD_COUNT_WITHOUT_COMBINER;

    /** Finds the jar, or writes it in {@code folder}. */
    public Path locate(Path folder) throws IOException {
        return switch (this) {
            case EXAMPLES -> onClassPath("hadoop-mapreduce-examples").get(0);
            case WORD_COUNT_WITHOUT_COMBINER -> pack(WordCountWithoutCombiner.class, folder.resolve("job.jar"));
        };
    }

    /** This process's jars whose names start with a match of the regular expression. */
    static List<Path> onClassPath(String names) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .map(Path::of)
                .filter(jar -> String.valueOf(jar.getFileName()).matches("(" + names + ")-.*\\.jar"))
                .toList();
    }

    public static Path pack(Class<?> main, Path jar) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, main.getName());
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            for (Class<?> type : main.getNestMembers()) {
                String name = type.getName().replace('.', '/') + ".class";
                out.putNextEntry(new JarEntry(name));
                try (InputStream bytes = requireNonNull(main.getResourceAsStream("/" + name))) {
                    bytes.transferTo(out);
                }
            }
        }
        return jar;
    }
}
