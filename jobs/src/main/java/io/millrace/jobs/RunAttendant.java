package io.millrace.jobs;

import io.millrace.columnar.type.Schema;
import io.millrace.formats.output.Attendant;
import io.millrace.formats.output.ForwardingPublisher;
import io.millrace.formats.output.OutputProtocol;
import io.millrace.formats.output.OutputTarget;
import io.millrace.formats.output.Publisher;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Stands for a run where its folders are locked, committed and cleared up. */
final class RunAttendant implements Attendant {
    private final Configuration conf;
    private final String id;
    private final Consumer<String> listener;
    private final Thread caller = Thread.currentThread();
    private final Shield shield = new Shield();

    /** What came up on a shielded thread, until the caller's thread passes it on. */
    private final Queue<String> unsaid = new ConcurrentLinkedQueue<>();

    RunAttendant(Configuration conf, String id, Consumer<String> listener) {
        this.conf = conf;
        this.id = id;
        this.listener = listener;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public void stopJobsOf(String deadRunId) throws IOException {
        Orphans.stop(conf, deadRunId, this::say);
    }

    @Override
    public void waiting(String reason) {
        say(reason);
    }

    @Override
    public boolean isStopped() {
        return shield.wasStruck();
    }

    private void say(String message) {
        unsaid.add(message);
        if (Thread.currentThread().equals(caller)) {
            sayAll();
        }
    }

    private void sayAll() {
        for (String message = unsaid.poll(); message != null; message = unsaid.poll()) {
            listener.accept(message);
        }
    }

    /** A publisher whose commit and clean-up no interrupt breaks off. */
    Publisher begin(OutputTarget target, List<Path> inputs, Schema schema) throws IOException {
        return shielded(OutputProtocol.of(conf, target).begin(inputs, schema, this));
    }

    Publisher shielded(Publisher publisher) {
        return new ForwardingPublisher(publisher) {

            @Override
            public List<String> publish(long rowsWritten) throws IOException {
                return shield.finish(() -> publisher.publish(rowsWritten));
            }

            @Override
            public void close() throws IOException {
                shield.close(publisher);
                sayAll();
            }
        };
    }
}
