package io.millrace.jobs;

import io.millrace.core.MillraceException;
import io.millrace.jobs.internal.LocalStage;
import io.millrace.jobs.internal.RunningTask;
import io.millrace.jobs.internal.StageSplit;
import io.millrace.jobs.internal.TaskSummary;
import io.millrace.jobs.lower.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;

/** Runs the maps of a small stage on the driver's own cores. */
final class DriverScan {
    private DriverScan() {}

    static List<TaskSummary> run(Stage stage, Configuration conf) {
        ExecutorService threads =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        try (LocalStage local = LocalStage.open(stage.plan())) {
            List<Future<TaskSummary>> maps = new ArrayList<>();
            for (StageSplit split : stage.splits()) {
                maps.add(
                        threads.submit(() -> RunningTask.mapInDriver(stage.plan(), split, conf, stage.outputFolder())));
            }
            // Every map has ended before this returns, so none writes into a folder that is being removed.
            List<TaskSummary> summaries = new ArrayList<>();
            for (int map = 0; map < maps.size(); ) {
                try {
                    summaries.add(maps.get(map).get());
                    map++;
                } catch (ExecutionException failure) {
                    local.stop(MillraceException.from(failure));
                    map++;
                } catch (InterruptedException interrupted) {
                    local.stop(JobRunner.interrupted());
                }
            }
            local.checkRunning();
            return summaries;
        } finally {
            threads.shutdown();
        }
    }
}
