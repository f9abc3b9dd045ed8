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

    static String script() {
        return Checkout.resolve("bin/millrace").toString();
    }

    /** The script builds Millrace when it is stale and prepares for quick starts, which must not fall into a timed run. */
    static boolean warmUp(List<String> arguments, Path scratchFolder) throws IOException, InterruptedException {
        System.err.println("Warming up Millrace, after building it if it is stale");
        Process process = process(arguments, WARM_UP_HEAP_MEGABYTES, scratchFolder)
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
        return List.of("convert", Checkout.resolve("examples/customers.parquet").toString());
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
        return process(with("--report", trial.report().toString()).argumentsFor(workload, trial), trial);
    }

    /** A JVM with no flag but its heap's size, which does the same through the Java API. */
    ProcessBuilder program(Workload workload, Trial trial) throws IOException {
        return trial.atHome(Trial.java(
                List.of("-Xmx" + trial.heapMegabytes() + "m"),
                Checkout.libraryClassPath(),
                LibraryProgram.class,
                argumentsFor(workload, trial)));
    }

    /** With the tables' folders, and the output. */
    List<String> argumentsFor(Workload workload, Trial trial) {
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
                trial.output().toString()));
        return command;
    }

    /** The script with exactly these arguments. */
    static ProcessBuilder process(List<String> arguments, Trial trial) {
        return process(arguments, trial.heapMegabytes(), trial.home());
    }

    static ProcessBuilder process(List<String> arguments, int heapMegabytes, Path home) {
        ProcessBuilder process = new ProcessBuilder(
                Stream.concat(Stream.of(script()), arguments.stream()).toList());
        process.environment().put(Trial.HOME_VARIABLE, home.toString());
        process.environment().put("MILLRACE_OPTS", "-Xmx" + heapMegabytes + "m");
        // What the warm-up prepares for quick starts is kept under the path of its JVM.
        process.environment().put("JAVA_HOME", System.getProperty("java.home"));
        // A configured cluster would replace the local runner, and with it the cores that the peers get.
        process.environment().remove("HADOOP_CONF_DIR");
        return process;
    }
}
