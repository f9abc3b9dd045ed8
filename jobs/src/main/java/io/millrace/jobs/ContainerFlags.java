package io.millrace.jobs;

import io.millrace.jobs.lower.Stage;
import io.millrace.tuning.Choices;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Chooses the collector and the compiler of a stage's containers, whose JVMs live for seconds or minutes. */
final class ContainerFlags {
    /** Without room for their classes, loading them sets off full collections. */
    private static final String FOR_TASKS = "-XX:+UseParallelGC -XX:MetaspaceSize=128m";

    private static final String FOR_SCHEDULING = "-XX:+UseSerialGC -XX:MetaspaceSize=128m -XX:TieredStopAtLevel=1";

    /** Checking the bytecode of Hadoop's own classes is a fifth of a master's start. */
    private static final String UNVERIFIED = "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";

    /** About ten times the defaults, which the code that only starts a master reaches, and is optimised in vain. */
    private static final String OPTIMISING_LATE =
            "-XX:Tier4InvocationThreshold=50000 -XX:Tier4MinInvocationThreshold=6000"
                    + " -XX:Tier4CompileThreshold=100000 -XX:Tier4BackEdgeThreshold=200000";

    /** With more, an application master has enough to do for the optimising compiler to pay. */
    private static final int FEW_TASKS = 1000;

    private static final String KEYS_OF_JVM_OPTIONS = "^(mapred|yarn\\.app|yarn\\.nodemanager).*(opts|env)";
    private static final Pattern COLLECTOR_OPTION = Pattern.compile("-XX:\\S*(GC|G1)|-XX:(Flags|VMOptionsFile)=");

    private ContainerFlags() {}

    /** Does nothing if anyone has tuned a collector, since a JVM that is given two does not start. */
    static void choose(Choices choices, Stage stage) {
        Configuration conf = choices.conf();
        if (conf.getValByRegex(KEYS_OF_JVM_OPTIONS).values().stream().anyMatch(COLLECTOR_OPTION.asPredicate())) {
            return;
        }
        int maps = stage.splits().size();
        int reducers = stage.inMaster() ? 0 : stage.reducers();
        String usual = MRJobConfig.DEFAULT_MAPRED_ADMIN_JAVA_OPTS;
        add(choices, MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS, usual, FOR_TASKS, "throughput matters, and pauses do not");
        if (reducers > 0) {
            add(choices, MRJobConfig.MAPRED_REDUCE_ADMIN_JAVA_OPTS, usual, FOR_TASKS, "as for maps");
        }
        if (stage.inMaster()) {
            add(
                    choices,
                    MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS,
                    "",
                    String.join(" ", FOR_TASKS, UNVERIFIED, OPTIMISING_LATE),
                    "it runs the tasks itself, and should start soon");
        } else if (UberJobs.isPossible(choices.conf(), stage)) {
            add(choices, MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, "", FOR_TASKS, "it may run the tasks itself");
        } else if (maps + reducers <= FEW_TASKS) {
            add(
                    choices,
                    MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS,
                    "",
                    FOR_SCHEDULING,
                    "it starts sooner, and has little to do");
        }
    }

    /** Ours come first, so that the site's own win. */
    private static void add(Choices choices, String key, String usual, String flags, String reason) {
        if (choices.isOpen(key)) {
            String options = Objects.requireNonNullElse(choices.conf().getRaw(key), usual);
            choices.choose(key, (flags + " " + options).strip(), reason);
        }
    }
}
