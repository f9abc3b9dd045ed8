package io.millrace.tuning.run;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.jspecify.annotations.Nullable;

/** A job's {@code -libjars}, which reach its application master and all its tasks. */
public final class LibJars {
    static final String KEY = "tmpjars";

    private static final Map<String, Path> COPIES = new HashMap<>();
    private static @Nullable Path temporaryFolder;

    private LibJars() {}

    /** Local tasks share the driver's classes, and need no jars. */
    public static boolean isLocal(Configuration conf) {
        return MRConfig.LOCAL_FRAMEWORK_NAME.equals(conf.get(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME));
    }

    /** Jars land in one folder, so there can be one of each name: that which the job already has. */
    public static void add(Configuration conf, Collection<Path> jars) {
        Map<String, String> jarsByName = jarsByName(conf);
        for (Path jar : jars) {
            jarsByName.putIfAbsent(
                    jar.getFileName().toString(), jar.toUri().toString().replace(",", "%2C"));
        }
        if (!jarsByName.isEmpty()) {
            conf.set(KEY, String.join(",", jarsByName.values()));
        }
    }

    public static boolean hasNameOf(Configuration conf, Path jar) {
        return jarsByName(conf).containsKey(jar.getFileName().toString());
    }

    private static Map<String, String> jarsByName(Configuration conf) {
        Map<String, String> jars = new LinkedHashMap<>();
        for (String jar : conf.getTrimmedStringCollection(KEY)) {
            jars.put(jar.substring(jar.lastIndexOf('/') + 1), jar);
        }
        return jars;
    }

    /** Finds a class that tasks need, without initialising it. */
    public static Class<?> taskClass(String name, ClassLoader loader) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            throw new MillraceException(
                    ErrorCode.JOB_FAILED,
                    "Tasks need " + name + ", which is not on the classpath. Keep Millrace's dependencies in your"
                            + " program, under their own package names.",
                    e);
        }
    }

    /** The jar or folder that a class came from. A jar that lies inside {@code millrace.jar} is copied out of it. */
    public static Path sourceOf(Class<?> type) throws IOException {
        URL source = type.getProtectionDomain().getCodeSource().getLocation();
        try {
            return source.getProtocol().equals("file") ? Path.of(source.toURI()) : copyOf(source);
        } catch (URISyntaxException e) {
            throw new IOException("Cannot locate the jar of " + type.getName(), e);
        }
    }

    private static synchronized Path copyOf(URL jar) throws IOException {
        String name = jar.getPath().substring(jar.getPath().lastIndexOf('/') + 1);
        Path copy = COPIES.get(name);
        // A service may outlive its temporary files.
        if (copy == null || !Files.exists(copy)) {
            copy = temporaryJar(name);
            try (InputStream in = jar.openStream()) {
                Files.copy(in, copy);
            }
            COPIES.put(name, copy);
        }
        return copy;
    }

    /** A place for a jar of this name until the JVM exits. */
    static synchronized Path temporaryJar(String name) throws IOException {
        if (temporaryFolder == null || !Files.isDirectory(temporaryFolder)) {
            temporaryFolder = Files.createTempDirectory("millrace-jar-");
            temporaryFolder.toFile().deleteOnExit();
        }
        Path jar = temporaryFolder.resolve(name);
        Files.deleteIfExists(jar);
        jar.toFile().deleteOnExit();
        return jar;
    }

    /** Makes one jar of the entries with wanted names in these jars and folders. */
    public static void pack(Collection<Path> sources, Predicate<String> wanted, Path jar) throws IOException {
        Set<String> written = new HashSet<>();
        Predicate<String> wantedOnce = wanted.and(written::add);
        try (JarOutputStream out = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            for (Path source : sources) {
                if (Files.isDirectory(source)) {
                    copy(source, wantedOnce, out);
                } else {
                    try (FileSystem zip = FileSystems.newFileSystem(source)) {
                        copy(zip.getPath("/"), wantedOnce, out);
                    }
                }
            }
        }
    }

    private static void copy(Path root, Predicate<String> wanted, JarOutputStream out) throws IOException {
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                String name = root.relativize(file).toString().replace(File.separatorChar, '/');
                if (wanted.test(name)) {
                    out.putNextEntry(new JarEntry(name));
                    Files.copy(file, out);
                }
            }
        }
    }
}
