package io.millrace.formats.output;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** Leaves every step to another publisher, but for those that a subclass takes over. */
public abstract class ForwardingPublisher implements Publisher {
    private final Publisher inner;

    protected ForwardingPublisher(Publisher inner) {
        this.inner = inner;
    }

    @Override
    public OutputTarget target() {
        return inner.target();
    }

    @Override
    public Path scratchFolder() {
        return inner.scratchFolder();
    }

    @Override
    public Path dataFolder() {
        return inner.dataFolder();
    }

    @Override
    public long write(RunJobs jobs) throws IOException {
        return inner.write(jobs);
    }

    @Override
    public List<String> publish(long rowsWritten) throws IOException {
        return inner.publish(rowsWritten);
    }

    @Override
    public void tidy(RunJobs jobs) {
        inner.tidy(jobs);
    }

    @Override
    public void close() throws IOException {
        inner.close();
    }
}
