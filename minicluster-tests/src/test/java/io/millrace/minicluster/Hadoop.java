package io.millrace.minicluster;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** A release of Hadoop, with the libraries that it really comes with. */
enum Hadoop {
    OLDEST,
    MIDDLE,
    NEWEST;

    /** Tests are short, so compiling less makes them faster. */
    static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    /** As in a distribution: everything from INFO up goes to stderr. */
    private static final String LOG_SETTINGS = """
            log4j.rootLogger=INFO,console
            log4j.appender.console=org.apache.log4j.ConsoleAppender
            log4j.appender.console.target=System.err
            log4j.appender.console.layout=org.apache.log4j.SimpleLayout
            """;

    String classpath() throws IOException {
        return built("classpath");
    }

    /** With the minicluster. Only the build's profile "full" makes it. */
    String daemonClasspath() throws IOException {
        return built("daemon-classpath");
    }

    private String built(String file) throws IOException {
        return Files.readString(Built.CHECKOUT.resolve(
                "minicluster-tests/hadoop-" + name().toLowerCase(Locale.ROOT) + "/target/" + file));
    }

    /** What {@code hadoop jar millrace.jar ARGS} starts, with its temporary files in {@code scratch/tmp}. */
    ProcessBuilder jar(Path confFolder, Path scratch, String... args) throws IOException {
        return jar(Built.JOB_JAR, confFolder, scratch, args);
    }

    /** The same for any jar. */
    ProcessBuilder jar(Path jar, Path confFolder, Path scratch, String... args) throws IOException {
        Files.writeString(confFolder.resolve("log4j.properties"), LOG_SETTINGS);
        Path tmp = Files.createDirectories(scratch.resolve("tmp"));
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        Collections.addAll(command, QUICK_JVM.split(" "));
        Collections.addAll(command, "-Xmx768m", "-Djava.io.tmpdir=" + tmp, "-Dhadoop.tmp.dir=" + tmp);
        Collections.addAll(command, "-cp", confFolder + File.pathSeparator + classpath());
        Collections.addAll(command, "org.apache.hadoop.util.RunJar", jar.toString());
        Collections.addAll(command, args);
        return new ProcessBuilder(command).directory(scratch.toFile());
    }
}
