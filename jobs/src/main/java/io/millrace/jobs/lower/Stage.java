package io.millrace.jobs.lower;

import io.millrace.core.Decision;
import io.millrace.core.PlanFacts;
import io.millrace.formats.Scan;
import io.millrace.formats.Table;
import io.millrace.jobs.internal.StageSplit;
import io.millrace.jobs.stage.StagePlan;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A stage that is ready to run.
 *
 * @param sources a line about each input
 * @param scans the inputs that read a user's table, by their numbers
 * @param tuning values for Hadoop's keys, which yield to the user's own
 * @param keys the hot keys of its shuffle, if they were looked for
 * @param marks what its record must hold for a later run to learn from it
 */
public record Stage(
        int number,
        String name,
        StagePlan plan,
        List<String> sources,
        Map<Integer, TableScan> scans,
        List<StageSplit> splits,
        Path outputFolder,
        Placement placement,
        List<Decision> tuning,
        Estimate output,
        PlanFacts.@Nullable KeyHistogram keys,
        Map<String, String> marks) {

    /** {@code isFiltered} says that the input's first step is the query's filter on the table. */
    public record TableScan(Table table, Scan scan, boolean isFiltered, List<PlanFacts.ColumnUse> columns) {}

    public boolean inDriver() {
        return placement.inDriver();
    }

    public boolean inMaster() {
        return placement.host() == Placement.Host.MASTER;
    }

    public int reducers() {
        return plan.reducers();
    }

    /** Those of its placement that it has tasks for. */
    public int threads() {
        return Math.min(placement.threads(), Math.max(splits.size(), reducers()));
    }

    public long storedBytes() {
        return splits.stream().mapToLong(StageSplit::getLength).sum();
    }

    /** The same tasks elsewhere, after its placement has failed. */
    public Stage movedTo(Placement.Host host, Placement.Memory memory) {
        Placement other = new Placement(host, placement.threads(), memory);
        return new Stage(number, name, plan, sources, scans, splits, outputFolder, other, tuning, output, keys, marks);
    }
}
