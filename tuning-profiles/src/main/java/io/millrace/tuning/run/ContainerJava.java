package io.millrace.tuning.run;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** What a job that runs our classes needs of its containers' JVM, and the advice for when that is too old. */
public final class ContainerJava {
    public static final String ADVICE = "YARN's containers run a Java older than 17: install Java 17 on the nodes and"
            + " name its folder as java-home in a profile.";

    /**
     * Before 3.5, Hadoop's application master needs the first on Java 17. The second came with Java 17, so an older JVM
     * stops at once and says so on stderr, which unlike the log reaches YARN's diagnostics.
     */
    private static final List<String> MASTER_OPTIONS =
            List.of("--add-opens=java.base/java.lang=ALL-UNNAMED", "--enable-native-access=ALL-UNNAMED");

    private static final Pattern TOO_OLD = Pattern.compile("Unrecognized option: --(add-opens|enable-native-access)"
            + "|compiled by a more recent version of the Java Runtime \\(class file version 61");

    private ContainerJava() {}

    /** Adds to the options of the job's application master, unless the site has made them final. */
    public static void prepare(Configuration conf) {
        String key = MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS;
        if (conf.getFinalParameters().contains(key)) {
            return;
        }
        for (String option : MASTER_OPTIONS) {
            String options = Objects.requireNonNullElse(conf.getRaw(key), "");
            if (!options.contains(option)) {
                conf.set(key, (options + " " + option).strip());
            }
        }
    }

    /** Whether YARN's diagnostics of a job or a task show a JVM that cannot load our classes. */
    public static boolean isTooOld(String diagnostics) {
        return TOO_OLD.matcher(diagnostics).find();
    }
}
