package io.millrace.combiners.proof;

import io.millrace.combiners.fold.ValueFold;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Decides whether a whole job can have a combiner. It goes by the names of the job's classes, and loads none of them. */
public final class JobProof {
    private static final String OLD_REDUCER = "mapred.reducer.class";

    private final Configuration job;

    public JobProof(Configuration job) {
        this.job = job;
    }

    public boolean usesNewApi() {
        return ValueFold.usesNewApi(job);
    }

    /** Empty for a job that passes its records through. */
    public Optional<String> reducer() {
        return Optional.ofNullable(job.getTrimmed(usesNewApi() ? MRJobConfig.REDUCE_CLASS_ATTR : OLD_REDUCER));
    }

    public Verdict verdict(Rounding rounding) {
        String reducer = reducer().orElse(null);
        if (reducer == null || job.getInt(MRJobConfig.NUM_REDUCES, 1) == 0) {
            return Verdict.refused("the job has no reducer");
        }
        Verdict verdict = ReducerProof.of(job.getClassLoader(), reducer, rounding);
        if (verdict.fold().isEmpty()) {
            return verdict;
        }
        return obstacleInKeys()
                .or(() -> obstacleInValues(verdict))
                .or(() -> obstacleInJars(reducer))
                .or(() -> obstacleInProgram(reducer))
                .map(Verdict::refused)
                .orElse(verdict);
    }

    /** A comparator may tie keys whose bytes differ, or never tie any. Either makes a group more than its key. */
    private Optional<String> obstacleInKeys() {
        String key = job.getTrimmed(
                MRJobConfig.MAP_OUTPUT_KEY_CLASS,
                job.getTrimmed(MRJobConfig.OUTPUT_KEY_CLASS, LongWritable.class.getName()));
        for (String setting : List.of(
                MRJobConfig.GROUP_COMPARATOR_CLASS,
                MRJobConfig.COMBINER_GROUP_COMPARATOR_CLASS,
                MRJobConfig.KEY_COMPARATOR)) {
            String comparator = job.getTrimmed(setting);
            if (comparator != null
                    && !comparator.equals(key + "$Comparator")
                    && !comparator.equals(key + "$DecreasingComparator")) {
                return Optional.of("the job " + (setting.equals(MRJobConfig.KEY_COMPARATOR) ? "sorts" : "groups")
                        + " with its own comparator, " + comparator);
            }
        }
        if (!Writables.isStandard(key.replace('.', '/'))) {
            return Optional.of("the key class " + key + " is not a standard Writable, so equal keys cannot be told");
        }
        String[] serializations = job.getTrimmedStrings(CommonConfigurationKeysPublic.IO_SERIALIZATIONS_KEY);
        if (serializations.length > 0 && !serializations[0].equals(WritableSerialization.class.getName())) {
            return Optional.of(
                    "io.serializations lets " + serializations[0] + " write the records before Hadoop's own");
        }
        return Optional.empty();
    }

    private Optional<String> obstacleInValues(Verdict verdict) {
        String value = job.getTrimmed(
                MRJobConfig.MAP_OUTPUT_VALUE_CLASS,
                job.getTrimmed(MRJobConfig.OUTPUT_VALUE_CLASS, Text.class.getName()));
        if (!Writables.isStandard(value.replace('.', '/'))) {
            return Optional.of("the value class " + value + " is not a standard Writable");
        }
        return verdict.valueClass()
                .filter(expected -> !expected.equals(value))
                .map(expected -> "the maps emit " + value + ", but the reducer reads " + expected);
    }

    /** Tasks load their classes from the job's jars, which need not be where this process found them. */
    private Optional<String> obstacleInJars(String reducer) {
        String jar = job.get(MRJobConfig.JAR, "");
        if (!jar.isEmpty() && !isLocal(uriOf(jar))) {
            return Optional.of("the job's jar, " + jar + ", is not a local file, so its code cannot be checked");
        }
        try {
            ReducerClass proved = new ReducerClass(job.getClassLoader(), reducer);
            FlatMethod.flowOf(proved);
            Map<String, byte[]> code = proved.provedCode();
            return localJars().stream()
                    .flatMap(source -> ProgramScan.obstacleIn(source, code).stream())
                    .findFirst();
        } catch (Unproved e) {
            return Optional.of(e.reason());
        }
    }

    private List<Path> localJars() {
        return Stream.concat(
                        Stream.ofNullable(job.get(MRJobConfig.JAR)), job.getTrimmedStringCollection("tmpjars").stream())
                .filter(name -> !name.isEmpty())
                .map(JobProof::uriOf)
                .filter(JobProof::isLocal)
                .map(uri -> Path.of(uri.getPath()))
                .filter(Files::exists)
                .distinct()
                .toList();
    }

    private static URI uriOf(String jar) {
        return new org.apache.hadoop.fs.Path(jar).toUri();
    }

    private static boolean isLocal(URI uri) {
        return uri.getScheme() == null || uri.getScheme().equals("file");
    }

    /** The rest of the program is wherever its reducer, its mapper and the code now running came from. */
    private Optional<String> obstacleInProgram(String reducer) {
        Set<String> classes = new LinkedHashSet<>(List.of(reducer));
        classes.addAll(job.getTrimmedStringCollection(MRJobConfig.MAP_CLASS_ATTR));
        classes.addAll(job.getTrimmedStringCollection("mapred.mapper.class"));
        StackWalker.getInstance().forEach(frame -> classes.add(frame.getClassName()));
        Set<Path> sources = new LinkedHashSet<>();
        for (String name : classes) {
            String entry = name.replace('.', '/') + ".class";
            URL url = ProgramScan.isProgramClass(entry) ? job.getClassLoader().getResource(entry) : null;
            try {
                if (url != null && !url.getProtocol().equals("jrt")) {
                    sources.add(sourceOf(url, entry));
                }
            } catch (IOException | URISyntaxException | RuntimeException e) {
                return Optional.of(url + " cannot be searched for the counters that its program reads");
            }
        }
        localJars().forEach(sources::remove);
        return sources.stream()
                .flatMap(source -> ProgramScan.obstacleIn(source).stream())
                .findFirst();
    }

    private static Path sourceOf(URL classFile, String entry) throws IOException, URISyntaxException {
        if (classFile.getProtocol().equals("jar")) {
            return Path.of(((JarURLConnection) classFile.openConnection())
                    .getJarFileURL()
                    .toURI());
        }
        return Path.of(classFile.toURI())
                .resolve("../".repeat(Path.of(entry).getNameCount()))
                .normalize();
    }
}
