package io.millrace.jobs.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;

/**
 * Keeps each set of jars on the cluster, in a folder named after their content. A job then neither uploads them nor waits
 * for a node to fetch them, since nodes keep what an earlier job localised from the same path.
 */
final class StoredJars {
    private static final Duration KEPT_UNUSED = Duration.ofDays(7);

    /** YARN refuses a folder whose time has changed, so the last use is noted on the folder around this one. */
    private static final String JARS = "millrace-jars";

    private final Configuration conf;
    private final FileSystem fs;
    private final Path store;

    /** Only the user may be able to write to {@code store}. */
    StoredJars(Configuration conf, Path store) throws IOException {
        this.conf = conf;
        this.fs = store.getFileSystem(conf);
        this.store = store;
    }

    /** Returns the folder that holds exactly these jars. */
    Path store(List<java.nio.file.Path> jars) throws IOException {
        Path version = new Path(store, digest(jars));
        if (!holds(version, jars)) {
            removeUnused();
            upload(jars, version);
        }
        fs.setTimes(version, System.currentTimeMillis(), -1);
        return new Path(version, JARS);
    }

    /** Links the jars into every container's working folder, which is on its classpath. */
    void addTo(Job job, List<java.nio.file.Path> jars) throws IOException {
        Path folder = store(jars);
        if (conf.getBoolean(Job.USE_WILDCARD_FOR_LIBJARS, Job.DEFAULT_USE_WILDCARD_FOR_LIBJARS)) {
            job.addCacheFile(new Path(folder, "*").toUri());
        } else {
            jars.forEach(jar -> job.addCacheFile(new Path(folder, name(jar)).toUri()));
        }
    }

    private void upload(List<java.nio.file.Path> jars, Path version) throws IOException {
        Path draft = new Path(store, "draft-" + UUID.randomUUID());
        Path folder = new Path(draft, JARS);
        try {
            short copies = (short) conf.getInt(Job.SUBMIT_REPLICATION, Job.DEFAULT_SUBMIT_REPLICATION);
            for (java.nio.file.Path jar : jars) {
                Path copy = new Path(folder, name(jar));
                try (OutputStream out = fs.create(copy)) {
                    Files.copy(jar, out);
                }
                fs.setReplication(copy, copies);
            }
            if (fs.exists(version) && !holds(version, jars)) {
                // Someone has cleaned up a part of it.
                fs.delete(version, true);
            }
            // Unlike a FileSystem, this never moves a folder into another of that name.
            FileContext.getFileContext(fs.getUri(), conf).rename(draft, version);
        } catch (FileAlreadyExistsException byQuickerRun) {
            // Its jars are the same.
        } finally {
            fs.delete(draft, true);
        }
    }

    private boolean holds(Path version, List<java.nio.file.Path> jars) throws IOException {
        Map<String, Long> missing = new HashMap<>();
        for (java.nio.file.Path jar : jars) {
            missing.put(name(jar), Files.size(jar));
        }
        for (FileStatus file : list(new Path(version, JARS))) {
            missing.remove(file.getPath().getName(), file.getLen());
        }
        return missing.isEmpty();
    }

    private void removeUnused() throws IOException {
        long oldest = System.currentTimeMillis() - KEPT_UNUSED.toMillis();
        for (FileStatus version : list(store)) {
            if (version.getModificationTime() < oldest) {
                fs.delete(version.getPath(), true);
            }
        }
    }

    private List<FileStatus> list(Path folder) throws IOException {
        try {
            return List.of(fs.listStatus(folder));
        } catch (FileNotFoundException absent) {
            return List.of();
        }
    }

    /** A cryptographic hash of every byte would take a cold JVM half of what storing saves. */
    private static String digest(List<java.nio.file.Path> jars) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        for (java.nio.file.Path jar : jars) {
            CRC32C checksum = new CRC32C();
            try (InputStream in = Files.newInputStream(jar)) {
                long bytes = in.transferTo(new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
                contents.put(name(jar), bytes + " " + checksum.getValue());
            }
        }
        return UUID.nameUUIDFromBytes(contents.toString().getBytes(UTF_8)).toString();
    }

    private static String name(java.nio.file.Path jar) {
        return jar.getFileName().toString();
    }
}
