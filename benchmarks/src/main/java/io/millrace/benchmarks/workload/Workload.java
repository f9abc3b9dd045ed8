package io.millrace.benchmarks.workload;

import static java.util.Objects.requireNonNull;

import io.millrace.benchmarks.data.DataFiles;
import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Door;
import io.millrace.benchmarks.race.Engine;
import io.millrace.benchmarks.race.Outcome;
import io.millrace.benchmarks.race.ProcessContest;
import io.millrace.benchmarks.result.Fingerprint;
import io.millrace.benchmarks.result.JoinBalance;
import io.millrace.benchmarks.result.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One job, the tables it reads, and how each contender that takes part does it as a local process. */
public record Workload(
        String name,
        List<GeneratedTable> tables,
        Result result,
        MillraceCommand millrace,
        SparkPeer spark,
        Map<Contender, Launcher> launchers)
        implements ProcessContest {
    static final int SPARK_PARTITIONS = 8;

    public static Workload of(String name, List<GeneratedTable> tables, MillraceCommand millrace, String sql) {
        return of(name, tables, millrace, sql, SPARK_PARTITIONS);
    }

    /** A template that the peers express as one query. DuckDB reads Spark's hints as comments. */
    static Workload of(
            String name, List<GeneratedTable> tables, MillraceCommand millrace, String sql, int sparkPartitions) {
        SparkPeer spark = new SparkPeer(sql, sparkPartitions, Contender.Mode.BEST);
        return new Workload(
                name,
                tables,
                Result.PARQUET,
                millrace,
                spark,
                Map.of(
                        Contender.MILLRACE,
                        millrace,
                        Contender.MILLRACE_JAVA,
                        millrace::program,
                        Contender.SPARK,
                        spark,
                        Contender.SPARK_WARM,
                        new SparkPeer(sql, sparkPartitions, Contender.Mode.WARM),
                        Contender.DUCKDB,
                        DuckDbPeer.query(sql)));
    }

    Workload with(Contender contender, Launcher launcher) {
        Map<Contender, Launcher> more = new HashMap<>(launchers);
        more.put(contender, launcher);
        return new Workload(name, tables, result, millrace, spark, more);
    }

    Workload without(Contender contender) {
        Map<Contender, Launcher> fewer = new HashMap<>(launchers);
        fewer.remove(contender);
        return new Workload(name, tables, result, millrace, spark, fewer);
    }

    Workload leaving(Result other) {
        return new Workload(name, tables, other, millrace, spark, launchers);
    }

    @Override
    public List<Path> prepare(Path dataFolder, Path scratchFolder) throws IOException {
        for (GeneratedTable table : tables) {
            table.generateIn(dataFolder);
        }
        return tables.stream().map(table -> table.folderIn(dataFolder)).toList();
    }

    @Override
    public boolean admits(Contender contender) {
        return launchers.containsKey(contender);
    }

    @Override
    public ProcessBuilder command(Contender contender, Trial trial) throws IOException {
        return requireNonNull(launchers.get(contender)).command(this, trial);
    }

    @Override
    public Outcome inspect(Contender contender, Trial trial, Timing timing) throws IOException, SQLException {
        result.checkOrder(trial.output());
        boolean skewed = admits(Contender.MILLRACE_SKEW_OFF);
        Optional<JoinBalance> balance =
                skewed && contender.engine() == Engine.MILLRACE && contender.door() == Door.SCRIPT
                        ? Optional.of(JoinBalance.read(trial.report()))
                        : Optional.empty();
        return new Outcome(
                List.of(timing), Fingerprint.of(trial.output(), result), DataFiles.bytes(trial.output()), balance);
    }
}
