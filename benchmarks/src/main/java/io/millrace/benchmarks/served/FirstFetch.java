package io.millrace.benchmarks.served;

import static java.util.Objects.requireNonNull;

import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Contest;
import io.millrace.benchmarks.race.Outcome;
import io.millrace.benchmarks.race.Race;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The first query of a new engine and a new client, sent as soon as the engine takes queries. */
final class FirstFetch implements Contest {
    private final Workload workload;
    private final Race race;
    private final Map<Contender, Outcome> outcomes = new HashMap<>();

    FirstFetch(Workload workload, Race race) {
        this.workload = workload;
        this.race = race;
    }

    @Override
    public String name() {
        return "first " + workload.name();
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
    public Timing time(Contender contender, Trial trial) throws IOException, InterruptedException {
        try (Sessions alone = Sessions.justStarted(workload.tables(), race.among(List.of(contender), 1))) {
            ServedQuery query = new ServedQuery(workload, alone);
            Timing timing = query.timeBeforeChecking(contender.engine());
            outcomes.put(contender, query.inspect(contender, trial, timing));
            return timing;
        }
    }

    @Override
    public Outcome inspect(Contender contender, Trial trial, Timing timing) {
        return requireNonNull(outcomes.get(contender));
    }
}
