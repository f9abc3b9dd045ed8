package io.millrace.benchmarks.spark;

import io.millrace.benchmarks.process.Jvm;
import io.millrace.benchmarks.process.Trial;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.launcher.JavaModuleOptions;

/** Commands that start a program of Spark's in a JVM of its own. Settings are given as {@code key=value}. */
public final class SparkProcess {
    public static final String CLASS_PATH = System.getProperty("java.class.path");

    private SparkProcess() {}

    public static ProcessBuilder of(Class<?> main, List<String> settings, List<String> arguments, Trial trial) {
        return of(CLASS_PATH, main.getName(), settings, arguments, trial);
    }

    public static ProcessBuilder of(
            String classPath, String main, List<String> settings, List<String> arguments, Trial trial) {
        List<String> options = new ArrayList<>(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        options.add("-Xmx" + trial.heapMegabytes() + "m");
        options.add("-XX:+UseParallelGC");
        options.add("-Dspark.local.dir=" + trial.spillFolder());
        settings.forEach(setting -> options.add("-D" + setting));
        ProcessBuilder process = Jvm.running(options, classPath, main, arguments);
        process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        return process;
    }
}
