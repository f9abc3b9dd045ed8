package io.millrace.tuning.run;

import io.millrace.core.MillraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * The one flat jar of our classes that containers get. It is packed from wherever those classes were loaded, so it
 * always matches the code that tuned the job.
 */
public final class PluginJar {
    private static final String NAME = "millrace-plugins.jar";

    /** The jar holds the package of each class named here, and the packages below it. */
    private static final List<String> CONTENT = List.of(
            "io.millrace.core.ErrorCode",
            "io.millrace.combiners.fold.FoldCombiner",
            "io.millrace.compression.SplittableCodecs",
            "io.millrace.speculative.Speculation",
            "io.millrace.tuning.MergeShuffle");

    /** For codecs whose library containers may lack, a class of that library. Hadoop comes without lz4-java. */
    private static final Map<String, String> CODEC_LIBRARIES = Map.of(
            "org.apache.hadoop.io.compress.Lz4Codec", "net.jpountz.lz4.LZ4Exception",
            "io.millrace.compression.SplittableLz4Codec", "net.jpountz.lz4.LZ4Exception",
            "io.millrace.compression.SeekableZstdCodec", "com.github.luben.zstd.ZstdException");

    private static final Map<String, Path> PACKED = new HashMap<>();

    private PluginJar() {}

    /** Writes the jar to the file that the argument names. The build calls this for the copy that users get. */
    public static void main(String[] args) throws IOException {
        pack(CONTENT, PluginJar::isOurs, Path.of(args[0]));
    }

    /**
     * Adds to the job's {@code -libjars} what its settings need: this jar if one of them names a class in it, and the
     * library of the map output's codec. Does nothing under the local runner.
     *
     * @throws MillraceException if the jar cannot be written to the folder for temporary files
     */
    public static void ship(Configuration conf) {
        if (LibJars.isLocal(conf)) {
            return;
        }
        try {
            if (namesOurClass(conf)) {
                LibJars.add(conf, List.of(packed(NAME, CONTENT, PluginJar::isOurs)));
                ContainerJava.prepare(conf);
            }
            shipCodecLibrary(conf);
        } catch (IOException e) {
            throw MillraceException.from(e);
        }
    }

    /** Does the second half of {@link #ship}, for a job that brings our classes in another way. */
    public static void shipCodecLibrary(Configuration conf) throws IOException {
        String marker = CODEC_LIBRARIES.get(conf.getTrimmed(MRJobConfig.MAP_OUTPUT_COMPRESS_CODEC, ""));
        if (marker == null || !conf.getBoolean(MRJobConfig.MAP_OUTPUT_COMPRESS, false)) {
            return;
        }
        Path jar = LibJars.sourceOf(load(marker));
        if (Files.isDirectory(jar)) {
            // RunJar has unpacked a program's all-in-one jar. The native code lies outside the library's packages.
            String vendor = marker.replaceFirst("(\\.[^.]+){2}$", "");
            Predicate<String> inLibrary = name -> name.startsWith(vendor.replace('.', '/')) || name.endsWith(".so");
            jar = packed(vendor + ".jar", List.of(marker), inLibrary);
        }
        LibJars.add(conf, List.of(jar));
        if (conf.getBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, false)) {
            // Hadoop's own classes, and so its codecs, do not see the jars of a job that has its own class loader.
            String entry = "{{PWD}}/" + jar.getFileName();
            String classpath = conf.getRaw(MRJobConfig.MAPREDUCE_APPLICATION_CLASSPATH);
            if (classpath == null) {
                classpath = MRJobConfig.DEFAULT_MAPREDUCE_CROSS_PLATFORM_APPLICATION_CLASSPATH;
            }
            if (!classpath.contains(entry)) {
                conf.set(MRJobConfig.MAPREDUCE_APPLICATION_CLASSPATH, classpath + "," + entry);
            }
        }
    }

    private static boolean namesOurClass(Configuration conf) {
        for (Map.Entry<String, String> setting : conf) {
            for (String name : setting.getValue().split(",", -1)) {
                if (name.contains("io.millrace.") && isOurs(name.strip().replace('.', '/') + ".class")) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isOurs(String entry) {
        return entry.endsWith(".class")
                && CONTENT.stream()
                        .map(name ->
                                name.substring(0, name.lastIndexOf('.') + 1).replace('.', '/'))
                        .anyMatch(entry::startsWith);
    }

    private static synchronized Path packed(String name, List<String> markers, Predicate<String> wanted)
            throws IOException {
        Path jar = PACKED.get(name);
        // A service may outlive its temporary files.
        if (jar == null || !Files.exists(jar)) {
            jar = LibJars.temporaryJar(name);
            pack(markers, wanted, jar);
            PACKED.put(name, jar);
        }
        return jar;
    }

    private static void pack(List<String> markers, Predicate<String> wanted, Path jar) throws IOException {
        Set<Path> sources = new LinkedHashSet<>();
        for (String marker : markers) {
            sources.add(LibJars.sourceOf(load(marker)));
        }
        LibJars.pack(sources, wanted, jar);
        if (markers.equals(CONTENT)) {
            Relocation.applyTo(jar);
        }
    }

    private static Class<?> load(String name) {
        return LibJars.taskClass(name, PluginJar.class.getClassLoader());
    }
}
