package io.millrace.benchmarks.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Starts {@code bin/millrace}. */
public final class MillraceScript {
    private static final int WARM_UP_HEAP_MEGABYTES = 1024;
    private static final String SCRIPT = Checkout.resolve("bin/millrace").toString();

    private MillraceScript() {}

    /** The script builds Millrace when it is stale and prepares for quick starts, which must not fall into a timed run. */
    public static boolean warmUp(List<String> arguments, Path scratchFolder) throws IOException, InterruptedException {
        System.err.println("Warming up Millrace, after building it if it is stale");
        Process process = process(arguments, WARM_UP_HEAP_MEGABYTES, scratchFolder)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        String log = new String(process.getErrorStream().readAllBytes(), UTF_8);
        int status = process.waitFor();
        if (status != 0) {
            System.err.println(log + SCRIPT + " does not start, so nothing was timed.");
        }
        return status == 0;
    }

    /** A template with next to no work. */
    public static List<String> smallTemplate() {
        return List.of("convert", Checkout.resolve("examples/customers.parquet").toString());
    }

    /** The script with exactly these arguments. */
    public static ProcessBuilder process(List<String> arguments, Trial trial) {
        return process(arguments, trial.heapMegabytes(), trial.home());
    }

    public static ProcessBuilder process(List<String> arguments, int heapMegabytes, Path home) {
        ProcessBuilder process = new ProcessBuilder(
                Stream.concat(Stream.of(SCRIPT), arguments.stream()).toList());
        process.environment().put(Trial.HOME_VARIABLE, home.toString());
        process.environment().put("MILLRACE_OPTS", "-Xmx" + heapMegabytes + "m");
        // What the warm-up prepares for quick starts is kept under the path of its JVM.
        process.environment().put("JAVA_HOME", System.getProperty("java.home"));
        // A configured cluster would replace the local runner, and with it the cores that the peers get.
        process.environment().remove("HADOOP_CONF_DIR");
        return process;
    }
}
