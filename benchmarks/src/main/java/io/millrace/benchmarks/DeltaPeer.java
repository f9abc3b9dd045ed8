package io.millrace.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.launcher.JavaModuleOptions;

/** Spark with Delta, in a process of its own and from the module that has the Spark which Delta supports. */
record DeltaPeer(String classpath, int heapMegabytes) {
    private static final String SECONDS = "seconds ";

    static DeltaPeer build(int heapMegabytes) throws IOException, InterruptedException {
        Path checkout = Path.of(MillraceCommand.script()).resolveSibling("..").normalize();
        Path target = checkout.resolve("delta-interop/target");
        Path jars = target.resolve("peer.classpath");
        if (!Files.exists(jars)
                || Files.getLastModifiedTime(jars)
                                .compareTo(Files.getLastModifiedTime(target.resolveSibling("pom.xml")))
                        < 0) {
            System.err.println("Building the Delta peer");
            Process maven = new ProcessBuilder(
                            "mvn",
                            "-B",
                            "-q",
                            "-Dquick",
                            "-pl",
                            "delta-interop",
                            "-am",
                            "compile",
                            "dependency:build-classpath",
                            "-DincludeScope=runtime",
                            "-Dmdep.regenerateFile",
                            "-Dmdep.outputFile=target/peer.classpath")
                    .directory(checkout.toFile())
                    .redirectErrorStream(true)
                    .start();
            String log = new String(maven.getInputStream().readAllBytes(), UTF_8);
            if (maven.waitFor() != 0) {
                throw new IOException("The Delta peer does not build:\n" + log);
            }
        }
        return new DeltaPeer(
                target.resolve("classes")
                        + File.pathSeparator
                        + Files.readString(jars).strip(),
                heapMegabytes);
    }

    static String table(Path folder) {
        return "delta.`" + folder.toString().replace("`", "``") + "`";
    }

    ProcessBuilder running(Trial trial, String... statements) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        command.addAll(List.of(
                "-Xmx" + heapMegabytes + "m", "-XX:+UseParallelGC", "-Dspark.local.dir=" + trial.spillFolder()));
        command.addAll(List.of("-cp", classpath, "io.millrace.interop.DeltaSpark"));
        command.addAll(List.of(statements));
        ProcessBuilder process = new ProcessBuilder(command);
        process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        return process;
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
