package io.millrace.jobs.cluster;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Gives YARN's containers the jars that tasks need, and none of those that only the driver needs. */
public final class TaskClasspath {
    private static final String LIBJARS = "tmpjars";

    /** One class from each jar. They are named as text so that none is loaded for a local job. */
    private static final List<String> MARKERS = List.of(
            "io.millrace.core.ErrorCode",
            "io.millrace.columnar.type.Field",
            "io.millrace.formats.FileCodec",
            "io.millrace.combiners.AggregateCall",
            "io.millrace.skewjoin.JoinType",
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
            "org.xerial.snappy.SnappyErrorCode",
            "net.jpountz.lz4.LZ4Exception",
            "com.github.luben.zstd.ZstdException");

    /** What Parquet may link to. A program that excludes one from its build runs without it in the driver too. */
    private static final List<String> OPTIONAL_MARKERS =
            List.of("io.airlift.compress.Decompressor", "org.locationtech.jts.geom.Coordinate");

    private static final Map<java.nio.file.Path, java.nio.file.Path> PACKED_FOLDERS = new HashMap<>();

    private TaskClasspath() {}

    /**
     * Adds our jars and those of the user's classes to the job's {@code -libjars}, and has containers prefer them to
     * Hadoop's own libraries. Does nothing under the local runner. Call it last before submitting.
     */
    public static void ship(Job job, List<Class<?>> userClasses) throws IOException {
        Configuration conf = job.getConfiguration();
        if (MRConfig.LOCAL_FRAMEWORK_NAME.equals(conf.get(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME))) {
            return;
        }
        // Jars land in one folder, so there can be one of each name: the user's.
        Map<String, String> jarsByName = new LinkedHashMap<>();
        for (String jar : conf.getTrimmedStringCollection(LIBJARS)) {
            jarsByName.put(jar.substring(jar.lastIndexOf('/') + 1), jar);
        }
        for (java.nio.file.Path source : codeSources(userClasses)) {
            java.nio.file.Path jar = Files.isDirectory(source) ? packed(source) : source;
            jarsByName.putIfAbsent(
                    jar.getFileName().toString(), jar.toUri().toString().replace(",", "%2C"));
        }
        conf.set(LIBJARS, String.join(",", jarsByName.values()));
        conf.setBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, true);
        FastLocalFileSystem.uninstall(conf);
    }

    private static Set<java.nio.file.Path> codeSources(List<Class<?>> userClasses) throws IOException {
        Set<java.nio.file.Path> sources = new LinkedHashSet<>();
        for (String marker :
                Stream.concat(MARKERS.stream(), OPTIONAL_MARKERS.stream()).toList()) {
            try {
                sources.add(codeSource(Class.forName(marker, false, TaskClasspath.class.getClassLoader())));
            } catch (ClassNotFoundException e) {
                if (MARKERS.contains(marker)) {
                    throw new MillraceException(
                            ErrorCode.JOB_FAILED,
                            "Tasks need " + marker + ", which is not on the classpath. Keep the dependencies of"
                                    + " millrace-jobs in your program, under their own package names.",
                            e);
                }
            }
        }
        for (Class<?> type : userClasses) {
            sources.add(codeSource(type));
        }
        return sources;
    }

    private static java.nio.file.Path codeSource(Class<?> type) throws IOException {
        try {
            return java.nio.file.Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IOException("Cannot locate the jar of " + type.getName(), e);
        }
    }

    /** Classes come from a folder in an IDE, and when RunJar has unpacked a program's all-in-one jar. */
    private static synchronized java.nio.file.Path packed(java.nio.file.Path folder) throws IOException {
        java.nio.file.Path jar = PACKED_FOLDERS.get(folder);
        if (jar == null) {
            jar = Files.createTempFile("millrace-classes-", ".jar");
            jar.toFile().deleteOnExit();
            try (JarOutputStream out = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)));
                    Stream<java.nio.file.Path> tree = Files.walk(folder)) {
                for (java.nio.file.Path file : tree.filter(Files::isRegularFile).toList()) {
                    out.putNextEntry(
                            new JarEntry(folder.relativize(file).toString().replace(File.separatorChar, '/')));
                    Files.copy(file, out);
                }
            }
            PACKED_FOLDERS.put(folder, jar);
        }
        return jar;
    }
}
