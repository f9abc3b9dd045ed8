package io.millrace.benchmarks.race;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The choice among the engines that run queries. */
public final class EngineOptions {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command = CommandSpec.create();

    @Option(
            names = "--engines",
            split = ",",
            paramLabel = "ENGINE",
            description = "millrace, spark, duckdb. Default: all.")
    Set<Engine> engines = EnumSet.of(Engine.MILLRACE, Engine.SPARK, Engine.DUCKDB);

    /** Each at its best, in the order of the printed table. */
    public List<Contender> contenders() {
        if (engines.contains(Engine.HADOOP)) {
            throw new ParameterException(command.commandLine(), "Stock Hadoop takes part in bin/benchmark jobs only.");
        }
        return Stream.of(Contender.MILLRACE, Contender.SPARK, Contender.DUCKDB)
                .filter(this::includes)
                .toList();
    }

    public boolean includes(Contender contender) {
        return engines.contains(contender.engine());
    }
}
