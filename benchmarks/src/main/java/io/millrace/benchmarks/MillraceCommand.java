package io.millrace.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Millrace, through its public command. An argument such as {@code @orders} stands for that table's folder. */
record MillraceCommand(List<String> arguments) implements Launcher {
    static MillraceCommand of(String... arguments) {
        return new MillraceCommand(List.of(arguments));
    }

    /** The script of the checkout that {@code bin/benchmark} belongs to. */
    static String script() {
        return Path.of(System.getProperty("millrace.checkout", ""), "bin", "millrace")
                .toAbsolutePath()
                .toString();
    }

    MillraceCommand with(String... more) {
        return new MillraceCommand(
                Stream.concat(arguments.stream(), Stream.of(more)).toList());
    }

    @Override
    public ProcessBuilder command(Trial trial) {
        List<String> command = new ArrayList<>(List.of(script()));
        for (String argument : arguments) {
            command.add(
                    argument.startsWith("@")
                            ? trial.dataFolder().resolve(argument.substring(1)).toString()
                            : argument);
        }
        command.addAll(List.of(
                "--format",
                trial.result().format().toString(),
                "-o",
                trial.output().toString(),
                "--report",
                trial.report().toString()));
        ProcessBuilder process = new ProcessBuilder(command);
        process.environment().put("MILLRACE_OPTS", "-Xmx" + trial.heapMegabytes() + "m");
        // A configured cluster would replace the local runner, and with it the cores that the peers get.
        process.environment().remove("HADOOP_CONF_DIR");
        return process;
    }
}
