package io.millrace.jobs.internal;

import io.millrace.core.MillraceException;
import io.millrace.jobs.stage.StagePlan;
import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.JoinTable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * What the tasks of a stage share when they run in one JVM: one copy of each broadcast table, and a signal to
 * stop. Hadoop's local runner lets the other tasks run on after one fails, and does not wait for them when it is killed.
 */
public final class LocalStage implements AutoCloseable {
    private static final Map<String, LocalStage> RUNNING = new ConcurrentHashMap<>();

    private final String id;
    private final Map<List<?>, JoinTable> tables = new HashMap<>();
    private final AtomicReference<@Nullable MillraceException> failure = new AtomicReference<>();

    private LocalStage(String id) {
        this.id = id;
    }

    public static LocalStage open(StagePlan plan) {
        LocalStage stage = new LocalStage(plan.id());
        RUNNING.put(plan.id(), stage);
        return stage;
    }

    static @Nullable LocalStage find(String id) {
        return RUNNING.get(id);
    }

    /** Makes every task fail at its next batch. The first reason is the one that is kept. */
    public void stop(MillraceException reason) {
        failure.compareAndSet(null, reason);
    }

    boolean isStopped() {
        return failure.get() != null;
    }

    /** Throws the reason, if the stage was stopped. */
    public void checkRunning() {
        MillraceException reason = failure.get();
        if (reason != null) {
            throw new MillraceException(reason.code(), reason.detail(), reason.getCause());
        }
    }

    synchronized JoinTable broadcastTable(Step.BroadcastJoin join, Configuration conf) throws IOException {
        // A shared subplan may be joined by several keys.
        List<?> key = List.of(join.files(), join.spec().input(join.buildSide()));
        JoinTable table = tables.get(key);
        if (table == null) {
            table = BroadcastLoader.fromSource(join, conf, this::checkRunning);
            tables.put(key, table);
        }
        return table;
    }

    synchronized void dropTables() {
        tables.clear();
    }

    @Override
    public void close() {
        RUNNING.remove(id);
        dropTables();
    }
}
