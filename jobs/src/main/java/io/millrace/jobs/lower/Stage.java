package io.millrace.jobs.lower;

import io.millrace.core.Decision;
import io.millrace.jobs.internal.StageSplit;
import io.millrace.jobs.stage.StagePlan;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * A stage that is ready to run.
 *
 * @param sources a line about each input
 * @param inDriver whether it is a scan so small that the driver runs it without a job
 * @param tuning values for Hadoop's keys, which yield to the user's own
 */
public record Stage(
        int number,
        String name,
        StagePlan plan,
        List<String> sources,
        List<StageSplit> splits,
        Path outputFolder,
        boolean inDriver,
        List<Decision> tuning,
        Estimate output) {}
