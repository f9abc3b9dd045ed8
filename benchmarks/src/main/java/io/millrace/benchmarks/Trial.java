package io.millrace.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What one timed process is given.
 *
 * @param dataFolder holds a folder for each table
 * @param folder empty at the start, and deleted after the run
 */
record Trial(Path dataFolder, Path folder, int heapMegabytes) {
    Path output() {
        return folder.resolve("output");
    }

    /** Millrace's run record. */
    Path report() {
        return folder.resolve("report.json");
    }

    Path warmSeconds() {
        return folder.resolve("warm-seconds");
    }

    Path spillFolder() {
        return folder.resolve("spill");
    }

    /** The command that runs a class in a JVM of its own. */
    static ProcessBuilder java(List<String> jvmOptions, String classPath, Class<?> main, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", classPath, main.getName()));
        command.addAll(arguments);
        return new ProcessBuilder(command);
    }
}
