package io.millrace.benchmarks.process;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Commands that run a class in a JVM of its own, on the JDK of this one. */
public final class Jvm {
    private Jvm() {}

    public static ProcessBuilder running(
            List<String> jvmOptions, String classPath, Class<?> main, List<String> arguments) {
        return running(jvmOptions, classPath, main.getName(), arguments);
    }

    public static ProcessBuilder running(
            List<String> jvmOptions, String classPath, String main, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", classPath, main));
        command.addAll(arguments);
        return new ProcessBuilder(command);
    }
}
