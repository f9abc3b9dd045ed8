package io.millrace.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** A workload on YARN. HDFS is the default file system there, and has a trial's data and output under their local paths. */
record ClusterWorkload(Workload workload, Cluster cluster) implements Contest {
    static RaceOptions.Findings race(List<Workload> workloads, Race race) throws IOException, InterruptedException {
        try (Cluster cluster = new Cluster(race.scratchFolder(), race.heapMegabytes())) {
            return race.runAll(workloads.stream()
                    .map(workload -> new ClusterWorkload(workload, cluster))
                    .toList());
        }
    }

    @Override
    public String name() {
        return workload.name();
    }

    @Override
    public List<Path> prepare(Path dataFolder, Path scratchFolder) throws IOException {
        for (Path table : workload.prepare(dataFolder, scratchFolder)) {
            cluster.upload(table);
        }
        // The copies have just passed through the page cache.
        return List.of();
    }

    @Override
    public boolean admits(Contender contender) {
        return true;
    }

    @Override
    public Timing time(Contender contender, Trial trial)
            throws IOException, InterruptedException, Timing.ProcessFailedException {
        cluster.awaitIdle();
        try {
            Timing timing = Timing.of(
                    contender.engine() == Engine.MILLRACE
                            ? cluster.hadoopJar(workload.millrace().argumentsFor(workload, trial), trial)
                            : workload.spark().commandOn(cluster, workload, trial),
                    trial.folder());
            cluster.download(trial.output());
            return timing;
        } finally {
            cluster.delete(trial.output());
        }
    }

    @Override
    public Outcome inspect(Contender contender, Trial trial, Timing timing)
            throws IOException, SQLException, Result.DisorderException {
        return workload.inspect(contender, trial, timing);
    }
}
