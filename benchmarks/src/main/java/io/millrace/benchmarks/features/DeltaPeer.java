package io.millrace.benchmarks.features;

import io.millrace.benchmarks.process.Checkout;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.spark.SparkProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Spark with Delta, in a process of its own and from the module that has the Spark which Delta supports. */
final class DeltaPeer {
    private static final String SECONDS = "seconds ";

    private DeltaPeer() {}

    static String table(Path folder) {
        return "delta.`" + folder.toString().replace("`", "``") + "`";
    }

    static ProcessBuilder running(Trial trial, String... statements) throws IOException {
        String classPath = Checkout.classPath("delta-interop/target/classes", "delta-interop/target/peer.classpath");
        return SparkProcess.of(classPath, "io.millrace.interop.DeltaSpark", List.of(), List.of(statements), trial);
    }

    /** What the last statement took, by the process's output. */
    static double lastSeconds(List<String> output) {
        return output.stream()
                .filter(line -> line.startsWith(SECONDS))
                .mapToDouble(line -> Double.parseDouble(line.substring(SECONDS.length())))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }
}
