package io.millrace.benchmarks;

import java.util.List;
import java.util.OptionalInt;

/**
 * An engine run in one way: a column of the printed table.
 *
 * @param bufferMegabytes the size that the sort buffer is held to, if any
 */
record Contender(Engine engine, Mode mode, OptionalInt bufferMegabytes) {
    static final Contender MILLRACE = new Contender(Engine.MILLRACE, Mode.BEST);
    static final Contender SPARK = new Contender(Engine.SPARK, Mode.BEST);
    static final Contender DUCKDB = new Contender(Engine.DUCKDB, Mode.BEST);
    static final Contender HADOOP = new Contender(Engine.HADOOP, Mode.BEST);
    static final Contender SPARK_WARM = new Contender(Engine.SPARK, Mode.WARM);
    static final Contender MILLRACE_SKEW_OFF = new Contender(Engine.MILLRACE, Mode.SKEW_OFF);
    static final Contender SPARK_SKEW_OFF = new Contender(Engine.SPARK, Mode.SKEW_OFF);
    static final List<Contender> OF_TEMPLATES =
            List.of(MILLRACE, SPARK, DUCKDB, SPARK_WARM, MILLRACE_SKEW_OFF, SPARK_SKEW_OFF);

    enum Mode {
        BEST,
        /** The second execution in one process, which reports its own time. */
        WARM,
        /** A shuffled hash join that leaves the hot key on one reducer. */
        SKEW_OFF
    }

    private Contender(Engine engine, Mode mode) {
        this(engine, mode, OptionalInt.empty());
    }

    List<Contender> withBuffers(List<Integer> megabytes) {
        return megabytes.stream()
                .distinct()
                .map(size -> new Contender(engine, mode, OptionalInt.of(size)))
                .toList();
    }

    @Override
    public String toString() {
        return engine
                + switch (mode) {
                    case BEST -> "";
                    case WARM -> ", warm";
                    case SKEW_OFF -> ", skew off";
                }
                + (bufferMegabytes.isPresent() ? ", " + bufferMegabytes.getAsInt() + " MB" : "");
    }
}
