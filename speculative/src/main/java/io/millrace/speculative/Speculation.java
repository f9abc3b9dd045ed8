package io.millrace.speculative;

import io.millrace.core.Setting;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** The names by which a job switches the speculator on, and by which its tasks may tell it more than Hadoop does. */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public final class Speculation {
    /**
     * The value for {@code yarn.app.mapreduce.am.job.speculator.class}. It is text, since the class links only in an
     * application master.
     */
    public static final String SPECULATOR = "io.millrace.speculative.SizeAwareSpeculator";

    /**
     * The least silence that counts as a stall.
     *
     * @hidden
     */
    public static final Setting STALL_SECONDS = new Setting("millrace.speculation.stall-seconds", 1, 86_400);

    static final String COUNTER_GROUP = "Millrace";
    static final String WORK_COUNTER = "WORK_STEPS";
    static final String PEERS_STATUS = "peers: ";

    private Speculation() {}

    /** For a task whose work does not show in Hadoop's counts of records. It adds one for each like step of work. */
    public static Counter workSteps(TaskAttemptContext context) {
        return context.getCounter(COUNTER_GROUP, WORK_COUNTER);
    }

    /** Has the task compared only with those that give the same name. This sets the task's status text. */
    public static void joinPeers(TaskAttemptContext context, String name) {
        context.setStatus(PEERS_STATUS + name);
    }
}
