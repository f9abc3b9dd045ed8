package io.millrace.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Millrace, through its public command. In an argument, {@code @orders} stands for that table's folder. */
record MillraceCommand(List<String> arguments) implements Launcher {
    private static final int WARM_UP_HEAP_MEGABYTES = 1024;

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
    static boolean warmUp(List<String> arguments) throws IOException, InterruptedException {
        System.err.println("Warming up Millrace, after building it if it is stale");
        Process process = process(arguments, WARM_UP_HEAP_MEGABYTES)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        String log = new String(process.getErrorStream().readAllBytes(), UTF_8);
        int status = process.waitFor();
        if (status != 0) {
            System.err.println(log + script() + " does not start, so nothing was timed.");
        }
        return status == 0;
    }

    /** A template with next to no work. */
    static List<String> smallTemplate() {
        Path table = Path.of(script()).resolveSibling("../examples/customers.parquet");
        return List.of("convert", table.normalize().toString());
    }

    /** An unchanged job with next to no work. */
    static List<String> smallRun(Path scratchFolder) throws IOException {
        String examples = JobJar.EXAMPLES.locate(scratchFolder).toString();
        return List.of(
                "run",
                examples,
                "teragen",
                "1",
                scratchFolder.resolve("warm-up").toString());
    }

    MillraceCommand with(String... more) {
        return new MillraceCommand(
                Stream.concat(arguments.stream(), Stream.of(more)).toList());
    }

    @Override
    public ProcessBuilder command(Workload workload, Trial trial) {
        List<String> command = new ArrayList<>();
        for (String argument : arguments) {
            command.add(argument.replace("@", trial.dataFolder() + "/"));
        }
        command.addAll(List.of(
                "--format",
                workload.result().format().toString(),
                "--codec",
                workload.result().format().codec(),
                "-o",
                trial.output().toString(),
                "--report",
                trial.report().toString()));
        return process(command, trial.heapMegabytes());
    }

    /** The script with exactly these arguments. */
    static ProcessBuilder process(List<String> arguments, int heapMegabytes) {
        // Runs are recorded as usual, but not among the user's own.
        Path history =
                Path.of(script()).resolveSibling("../benchmarks/target/history").normalize();
        ProcessBuilder process = new ProcessBuilder(
                Stream.concat(Stream.of(script(), "-Dmillrace.history.dir=" + history), arguments.stream())
                        .toList());
        process.environment().put("MILLRACE_OPTS", "-Xmx" + heapMegabytes + "m");
        // What the warm-up prepares for quick starts is kept under the path of its JVM.
        process.environment().put("JAVA_HOME", System.getProperty("java.home"));
        // A configured cluster would replace the local runner, and with it the cores that the peers get.
        process.environment().remove("HADOOP_CONF_DIR");
        return process;
    }
}
