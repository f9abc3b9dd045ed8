package io.millrace.benchmarks.unchanged;

import io.millrace.benchmarks.process.Jvm;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.RunJar;

/** Runs a jar as {@code hadoop jar} does, on the local runner, with the settings that an expert would choose. */
final class StockHadoop {
    static final int SLOTS = Runtime.getRuntime().availableProcessors();

    /** What both sides of a race are given. */
    static final Map<String, String> LOCAL_SLOTS = Map.of(
            "mapreduce.local.map.tasks.maximum", Integer.toString(SLOTS),
            "mapreduce.local.reduce.tasks.maximum", Integer.toString(SLOTS));

    private static final int TOOL_HEAP_MEGABYTES = 1024;

    private StockHadoop() {}

    /** The settings go in a site file, since not every program reads them from its arguments. */
    static ProcessBuilder command(Path jar, List<String> arguments, Map<String, String> settings, Trial trial)
            throws IOException {
        Configuration site = new Configuration(false);
        LOCAL_SLOTS.forEach(site::set);
        site.set("hadoop.tmp.dir", trial.spillFolder().toString());
        site.setInt("mapreduce.client.completion.pollinterval", 20);
        site.setInt("mapreduce.client.progressmonitor.pollinterval", 20);
        site.setInt(MRJobConfig.IO_SORT_FACTOR, 100);
        // Reducers keep their input in memory while it fits their share of the one heap.
        site.setLong(MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, ((long) trial.heapMegabytes() << 20) * 3 / 4 / SLOTS);
        site.setFloat(MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, 1);
        settings.forEach(site::set);
        Path confFolder = Files.createDirectories(trial.folder().resolve("conf"));
        try (OutputStream out = Files.newOutputStream(confFolder.resolve("mapred-site.xml"))) {
            site.writeXml(out);
        }
        String classPath = Stream.concat(
                        Stream.of(confFolder), JobJar.onClassPath("hadoop-client|slf4j-api|jcl-over-slf4j").stream())
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        return Jvm.running(
                List.of("-Xmx" + trial.heapMegabytes() + "m", "-XX:+UseParallelGC"),
                classPath,
                RunJar.class,
                Stream.concat(Stream.of(jar.toString()), arguments.stream()).toList());
    }

    /** Runs one of Hadoop's examples to make or check data, with {@code folder} for its temporary files. */
    static void runExample(Path folder, String... arguments) throws IOException, InterruptedException {
        Trial trial = new Trial(folder, folder, TOOL_HEAP_MEGABYTES);
        Timing.of(command(JobJar.EXAMPLES.locate(folder), List.of(arguments), Map.of(), trial), folder);
    }
}
