package io.millrace.benchmarks.served;

import static java.util.Objects.requireNonNull;

import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.process.Resident;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Contest;
import io.millrace.benchmarks.race.Engine;
import io.millrace.benchmarks.race.Findings;
import io.millrace.benchmarks.race.Outcome;
import io.millrace.benchmarks.race.Race;
import io.millrace.benchmarks.result.Fingerprint;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A query in running {@link Sessions}. An untimed execution warms each engine up, and gives the rows to compare. */
public final class ServedQuery implements Contest {
    private final Workload workload;
    private final Sessions sessions;
    private final Map<Engine, QueryClient.Delivery> checked = new EnumMap<>(Engine.class);

    ServedQuery(Workload workload, Sessions sessions) {
        this.workload = workload;
        this.sessions = sessions;
    }

    public static Findings race(List<Workload> workloads, Race race) throws IOException, InterruptedException {
        // Millrace's SQL cannot split a line into rows.
        List<Workload> queries = workloads.stream()
                .filter(workload -> !workload.millrace().arguments().get(0).equals("wordcount"))
                .toList();
        Map<String, GeneratedTable> tables = new TreeMap<>();
        queries.forEach(query -> query.tables().forEach(table -> tables.put(table.name(), table)));
        try (Sessions sessions = Sessions.warm(List.copyOf(tables.values()), race)) {
            return race.runAll(queries.stream()
                    .map(query -> new ServedQuery(query, sessions))
                    .toList());
        }
    }

    @Override
    public String name() {
        return workload.name();
    }

    @Override
    public List<Path> prepare(Path dataFolder, Path scratchFolder) throws IOException {
        return workload.prepare(dataFolder, scratchFolder);
    }

    @Override
    public boolean admits(Contender contender) {
        return true;
    }

    @Override
    public Timing time(Contender contender, Trial trial) throws IOException {
        check(contender.engine());
        sessions.awaitIdle();
        return fetch(contender.engine());
    }

    /** Times an engine that has not run the query yet. */
    Timing timeBeforeChecking(Engine engine) throws IOException {
        configure(engine);
        return fetch(engine);
    }

    private Timing fetch(Engine engine) throws IOException {
        Resident process = sessions.engine(engine);
        double cpuBefore = process.cpuSeconds();
        QueryClient.Delivery delivery =
                QueryClient.fetchIn(sessions.client(engine), workload.spark().sql());
        Timing timing = new Timing(delivery.seconds(), process.cpuSeconds() - cpuBefore, process.peakResidentBytes());
        long rows = check(engine).rows();
        if (delivery.rows() != rows) {
            throw new Timing.ProcessFailedException(delivery.rows() + " rows, but " + rows + " when they were checked");
        }
        return timing;
    }

    @Override
    public Outcome inspect(Contender contender, Trial trial, Timing timing) {
        QueryClient.Delivery rows = requireNonNull(checked.get(contender.engine()));
        Fingerprint fingerprint = new Fingerprint(List.of(), rows.rows(), Long.toString(rows.checksum()));
        return new Outcome(List.of(timing), fingerprint, 0, Optional.empty());
    }

    /** Runs the query only the first time. */
    private QueryClient.Delivery check(Engine engine) throws IOException {
        QueryClient.Delivery rows = checked.get(engine);
        if (rows == null) {
            configure(engine);
            rows = QueryClient.checkIn(
                    sessions.client(engine),
                    workload.spark().sql(),
                    workload.result().order());
            checked.put(engine, rows);
        }
        return rows;
    }

    private void configure(Engine engine) throws IOException {
        if (engine == Engine.SPARK) {
            Resident client = sessions.client(engine);
            QueryClient.fetchIn(client, "reset spark.sql.files.maxPartitionNum");
            for (String setting : workload.spark().settings(workload)) {
                QueryClient.fetchIn(client, "set " + setting);
            }
        }
    }
}
