package io.millrace.jobs.cluster;

import io.millrace.tuning.run.ContainerJava;
import io.millrace.tuning.run.LibJars;
import io.millrace.tuning.run.PluginJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Gives YARN's containers the jars that tasks need, and none of those that only the driver needs. */
public final class TaskClasspath {
    /** One class from each jar. They are named as text so that none is loaded for a local job. */
    private static final List<String> MARKERS = List.of(
            "io.millrace.core.ErrorCode",
            "io.millrace.columnar.type.Field",
            "io.millrace.formats.FileCodec",
            "io.millrace.combiners.AggregateCall",
            "io.millrace.skewjoin.JoinType",
            "io.millrace.speculative.Speculation",
            "org.apache.commons.math3.Field",
            "io.millrace.tuning.run.LibJars",
            "io.millrace.jobs.JoinStrategy",
            "org.apache.parquet.hadoop.ParquetFileWriter",
            "org.apache.parquet.column.Encoding",
            "org.apache.parquet.column.values.bitpacking.Packer",
            "org.apache.parquet.bytes.BytesInput",
            "org.apache.parquet.format.PageHeader",
            "shaded.parquet.com.fasterxml.jackson.core.Version",
            "org.apache.datasketches.hll.TgtHllType",
            "org.apache.datasketches.memory.Memory",
            "com.fasterxml.jackson.core.Version",
            "org.apache.arrow.flatbuf.Type",
            "com.google.flatbuffers.Constants",
            "io.millrace.compression.SplittableCodecs",
            "org.roaringbitmap.IntConsumer",
            "org.xerial.snappy.SnappyErrorCode",
            "net.jpountz.lz4.LZ4Exception",
            "com.github.luben.zstd.ZstdException");

    /** What Parquet may link to. A program that excludes one from its build runs without it in the driver too. */
    private static final List<String> OPTIONAL_MARKERS =
            List.of("io.airlift.compress.Decompressor", "org.locationtech.jts.geom.Coordinate");

    private static final String STORE = "_millrace-jars";

    private static final Map<Path, Path> PACKED_FOLDERS = new HashMap<>();

    private TaskClasspath() {}

    /**
     * Gives the job our jars and those of the user's classes, and has containers prefer them to Hadoop's own
     * libraries. Does nothing under the local runner. Call it last before submitting.
     */
    public static void ship(Job job, List<Class<?>> userClasses) throws IOException {
        Configuration conf = job.getConfiguration();
        if (LibJars.isLocal(conf)) {
            return;
        }
        Set<Path> ours = sourcesOf(taskClasses());
        List<Path> changing = new ArrayList<>();
        for (Path source :
                Stream.concat(ours.stream(), sourcesOf(userClasses).stream()).toList()) {
            if (Files.isDirectory(source) || !ours.contains(source)) {
                changing.add(Files.isDirectory(source) ? packed(source) : source);
            }
        }
        LibJars.add(conf, changing);
        conf.setBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, true);
        ContainerJava.prepare(conf);
        PluginJar.shipCodecLibrary(conf);
        List<Path> lasting = ours.stream()
                .filter(source -> !Files.isDirectory(source) && !LibJars.hasNameOf(conf, source))
                .toList();
        if (!lasting.isEmpty()) {
            new StoredJars(conf, new org.apache.hadoop.fs.Path(StagingArea.of(conf), STORE)).addTo(job, lasting);
        }
        FastLocalFileSystem.uninstall(conf);
    }

    private static List<Class<?>> taskClasses() {
        ClassLoader loader = TaskClasspath.class.getClassLoader();
        Stream<String> present =
                OPTIONAL_MARKERS.stream().filter(name -> loader.getResource(name.replace('.', '/') + ".class") != null);
        return Stream.concat(MARKERS.stream(), present)
                .<Class<?>>map(name -> LibJars.taskClass(name, loader))
                .toList();
    }

    private static Set<Path> sourcesOf(List<Class<?>> classes) throws IOException {
        Set<Path> sources = new LinkedHashSet<>();
        for (Class<?> type : classes) {
            sources.add(LibJars.sourceOf(type));
        }
        return sources;
    }

    /** Classes come from a folder in an IDE, and when RunJar has unpacked a program's all-in-one jar. */
    private static synchronized Path packed(Path folder) throws IOException {
        Path jar = PACKED_FOLDERS.get(folder);
        if (jar == null) {
            jar = Files.createTempFile("millrace-classes-", ".jar");
            jar.toFile().deleteOnExit();
            LibJars.pack(List.of(folder), name -> true, jar);
            PACKED_FOLDERS.put(folder, jar);
        }
        return jar;
    }
}
