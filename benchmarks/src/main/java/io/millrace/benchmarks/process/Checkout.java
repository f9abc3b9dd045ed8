package io.millrace.benchmarks.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The checkout that {@code bin/benchmark} belongs to, and what its build has made. */
public final class Checkout {
    private Checkout() {}

    public static Path resolve(String path) {
        return Path.of(System.getProperty("millrace.checkout", ""), path)
                .toAbsolutePath()
                .normalize();
    }

    /** A folder of classes, and the jars that {@code bin/benchmark} had Maven list in a file. */
    public static String classPath(String classes, String list) throws IOException {
        return resolve(classes)
                + File.pathSeparator
                + Files.readString(resolve(list)).strip();
    }

    /** For a program of this module that uses Millrace's libraries, which are not Spark's. It logs nothing. */
    public static String libraryClassPath() throws IOException {
        try (Stream<Path> files = Files.walk(resolve("cli/target/lib"))) {
            Stream<Path> jars = files.filter(
                            file -> file.getFileName().toString().matches("(?!.*reload4j).*\\.jar"))
                    .sorted();
            return Stream.concat(Stream.of(resolve("benchmarks/target/classes")), jars)
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator));
        }
    }
}
