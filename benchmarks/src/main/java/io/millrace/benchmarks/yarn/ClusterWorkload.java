package io.millrace.benchmarks.yarn;

import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.data.TpchTables;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Contest;
import io.millrace.benchmarks.race.Engine;
import io.millrace.benchmarks.race.Findings;
import io.millrace.benchmarks.race.Outcome;
import io.millrace.benchmarks.race.Race;
import io.millrace.benchmarks.workload.MillraceCommand;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** A workload on YARN. HDFS is the default file system there, and has a trial's data and output under their local paths. */
public record ClusterWorkload(Workload workload, Cluster cluster) implements Contest {
    public static Findings race(List<Workload> workloads, Race race) throws IOException, InterruptedException {
        try (Cluster cluster = new Cluster(race.scratchFolder(), race.heapMegabytes())) {
            warmUp(cluster, race);
            return race.runAll(workloads.stream()
                    .map(workload -> new ClusterWorkload(workload, cluster))
                    .toList());
        }
    }

    /** A cluster's first application meets cold daemons, and is the one to copy its engine's jars to the node. */
    private static void warmUp(Cluster cluster, Race race) throws IOException, InterruptedException {
        GeneratedTable table = TpchTables.orders(Size.TINY);
        Workload small = Workload.of(
                "untimed warm-up",
                List.of(table),
                // So little work would otherwise stay in the client.
                MillraceCommand.of("sort", "@" + table.name(), "--by", "o_custkey", "-Dmillrace.driver.stage-size=0"),
                "select * from " + table.name() + " order by o_custkey");
        Race once = race.among(race.contenders(), 1).beside(Size.TINY);
        if (!once.run(new ClusterWorkload(small, cluster)).isSound()) {
            throw new IOException("The warm-up failed on YARN, so nothing was timed.");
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
    public Timing time(Contender contender, Trial trial) throws IOException, InterruptedException {
        cluster.awaitIdle();
        return Timing.of(
                contender.engine() == Engine.MILLRACE
                        ? cluster.hadoopJar(workload.millrace().argumentsFor(workload, trial), trial)
                        : workload.spark().commandOnYarn(cluster.confFolder(), workload, trial),
                trial.folder());
    }

    @Override
    public Outcome inspect(Contender contender, Trial trial, Timing timing) throws IOException, SQLException {
        cluster.download(trial.output());
        return workload.inspect(contender, trial, timing);
    }

    @Override
    public void cleanUp(Trial trial) throws IOException {
        cluster.delete(trial.output());
        Contest.super.cleanUp(trial);
    }
}
