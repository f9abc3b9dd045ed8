package io.millrace.formats.output;

import io.millrace.core.HadoopPaths;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/**
 * A folder that only its owner can read, and that is removed on closing. If its run is killed, the next workspace with
 * the same parent and prefix stops that run's jobs and removes it.
 */
public final class Workspace implements Closeable {
    private final Store store;
    private final Presence presence;
    private final List<Path> removed = new ArrayList<>();

    private Workspace(Store store, Presence presence) {
        this.store = store;
        this.presence = presence;
    }

    /** Makes the parent if it is missing. No prefix in use there may start with another. */
    public static Workspace open(Configuration conf, Path parent, String prefix, Attendant run) throws IOException {
        Path qualified = HadoopPaths.fileSystem(parent, conf).makeQualified(parent);
        Store store = HadoopStore.of(conf, qualified);
        Workspace workspace = new Workspace(store, new Presence(store, qualified, prefix, run.id(), ".lease"));
        try {
            workspace.presence.announce();
            workspace.presence.keepRenewing();
            workspace.sweep(run);
            store.makePrivateFolder(workspace.path());
            return workspace;
        } catch (IOException | RuntimeException failure) {
            workspace.close();
            throw failure;
        }
    }

    public Path path() {
        return presence.ownPath("");
    }

    private void sweep(Attendant run) throws IOException {
        List<FileStatus> others = presence.traces();
        List<FileStatus> living = presence.living(others);
        for (FileStatus trace : others) {
            Optional<RunName> owner = presence.run(trace);
            // A listing is no snapshot: it may show a new folder without the lease that came before it.
            if (owner.isPresent() && !living.contains(trace) && !hasNewLease(trace, others)) {
                remove(trace, owner.get(), run);
            }
        }
    }

    private boolean hasNewLease(FileStatus trace, List<FileStatus> listed) throws IOException {
        FileStatus lease = trace.isDirectory() ? store.status(trace.getPath().suffix(".lease")) : null;
        return lease != null && !listed.contains(lease);
    }

    private void remove(FileStatus trace, RunName owner, Attendant run) {
        try {
            if (trace.isDirectory()) {
                run.stopJobsOf(owner.runId());
                removed.add(trace.getPath());
            }
            store.delete(trace.getPath());
        } catch (IOException failure) {
            // It may be another user's, and is not in this run's way.
            warn(trace.getPath(), failure);
        }
    }

    /** Never fails, since the run's work may be done: the next run tries again. */
    @Override
    public void close() {
        try (presence) {
            store.delete(path());
            // A task may have made a dead run's folder again in the moment before its container was killed.
            for (Path dead : removed) {
                store.delete(dead);
            }
        } catch (IOException failure) {
            warn(path(), failure);
        }
    }

    private static void warn(Path left, IOException failure) {
        LoggerFactory.getLogger(Workspace.class).warn("{} is left for a later run to remove", left, failure);
    }
}
