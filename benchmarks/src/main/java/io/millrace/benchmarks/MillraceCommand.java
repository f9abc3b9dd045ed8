package io.millrace.benchmarks;

import java.io.IOException;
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

    /** The script builds Millrace when it is stale and prepares for quick starts, which must not fall into a timed run. */
    static boolean warmUp() throws IOException, InterruptedException {
        Path table = Path.of(script()).resolveSibling("../examples/customers.parquet");
        int status = new ProcessBuilder(script(), "convert", table.normalize().toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .waitFor();
        if (status != 0) {
            System.err.println(script() + " does not start, so nothing was timed.");
        }
        return status == 0;
    }

    MillraceCommand with(String... more) {
        return new MillraceCommand(
                Stream.concat(arguments.stream(), Stream.of(more)).toList());
    }

    @Override
    public ProcessBuilder command(Workload workload, Trial trial) {
        List<String> command = new ArrayList<>();
        for (String argument : arguments) {
            command.add(
                    argument.startsWith("@")
                            ? trial.dataFolder().resolve(argument.substring(1)).toString()
                            : argument);
        }
        command.addAll(List.of(
                "--format",
                workload.result().format().toString(),
                "-o",
                trial.output().toString(),
                "--report",
                trial.report().toString()));
        return process(command, trial);
    }

    /** The script with exactly these arguments. */
    static ProcessBuilder process(List<String> arguments, Trial trial) {
        ProcessBuilder process = new ProcessBuilder(
                Stream.concat(Stream.of(script()), arguments.stream()).toList());
        process.environment().put("MILLRACE_OPTS", "-Xmx" + trial.heapMegabytes() + "m");
        // A configured cluster would replace the local runner, and with it the cores that the peers get.
        process.environment().remove("HADOOP_CONF_DIR");
        return process;
    }
}
