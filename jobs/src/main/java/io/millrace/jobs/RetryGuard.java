package io.millrace.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.RunRecord;
import io.millrace.formats.output.Workspace;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a program that submits its own jobs from running beside those of a killed start. Its outputs are not known, so
 * a retry is the same command line on the same machine. Jobs that a program leaves running as it exits are left alone.
 */
public final class RetryGuard implements AutoCloseable {
    private final String command;
    private final Consumer<String> say;
    private @Nullable Workspace trace;

    public RetryGuard(List<String> command, Consumer<String> say) {
        this.command = UUID.nameUUIDFromBytes(String.join("\0", command).getBytes(UTF_8))
                .toString();
        this.say = say;
    }

    /**
     * Stops the jobs of killed starts. Does nothing under the local runner, whose jobs end with their client.
     *
     * @param jobs settings for the program's jobs, which receive the tag that a later start looks for
     */
    public void begin(Configuration site, Configuration jobs) {
        if (!Orphans.arePossible(site)) {
            return;
        }
        String id = RunRecord.newId(Instant.now());
        Path parent = new Path("file", null, new File(site.get("hadoop.tmp.dir")).getAbsolutePath());
        try {
            trace = Workspace.open(site, parent, "millrace-run-" + command + "-", new RunAttendant(site, id, say));
            jobs.set(
                    MRJobConfig.JOB_TAGS,
                    Orphans.withTag(site, site.getTrimmedStringCollection(MRJobConfig.JOB_TAGS), id));
        } catch (IOException unwritable) {
            say.accept(
                    "Warning: " + parent + " (hadoop.tmp.dir) cannot be written, so if this client is killed, a retry"
                            + " will not stop its jobs.");
        }
    }

    @Override
    public void close() {
        if (trace != null) {
            trace.close();
        }
    }
}
