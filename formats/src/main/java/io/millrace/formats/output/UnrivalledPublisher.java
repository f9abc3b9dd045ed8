package io.millrace.formats.output;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Publishes by one rename, with no lock, {@code _SUCCESS} or recovery. This is only for a caller that has made the output's parent
 * for this run alone, shows it to nobody before the run has succeeded, and removes it otherwise.
 */
public final class UnrivalledPublisher implements Publisher {
    private final Store store;
    private final OutputTarget target;
    private final Path folder;
    private final Path scratch;

    /** Tasks would make a removed folder again, without the files of those before them and without this. */
    private final Path seal;

    private boolean published;

    /** The target is new, and has no partitions. */
    public UnrivalledPublisher(Configuration conf, OutputTarget target) throws IOException {
        this.target = target;
        folder = RealPaths.resolve(conf, target.path());
        store = HadoopStore.of(conf, folder);
        // A run that guessed a type wrong starts again, while tasks of its first try may still be writing.
        scratch =
                folder.suffix("." + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        seal = new Path(scratch, "seal");
        store.makePrivateFolder(scratch);
        store.write(seal, "");
    }

    @Override
    public OutputTarget target() {
        return target;
    }

    @Override
    public Path scratchFolder() {
        return scratch;
    }

    @Override
    public Path dataFolder() {
        return new Path(scratch, "to-publish");
    }

    @Override
    public List<String> publish(long rowsWritten) throws IOException {
        if (!store.exists(seal)) {
            throw new MillraceException(
                    ErrorCode.IO_ERROR, "The folder " + scratch + " was removed while the job ran. Run it again.");
        }
        store.rename(dataFolder(), folder);
        published = true;
        return List.of();
    }

    @Override
    public void close() throws IOException {
        try {
            store.delete(scratch);
        } catch (IOException failure) {
            // What is left goes with the parent.
            if (!published) {
                throw failure;
            }
        }
    }
}
