package io.millrace.benchmarks;

/** An engine run in one way: a column of the printed table. */
enum Contender {
    MILLRACE(Engine.MILLRACE, Mode.BEST),
    SPARK(Engine.SPARK, Mode.BEST),
    DUCKDB(Engine.DUCKDB, Mode.BEST),
    SPARK_WARM(Engine.SPARK, Mode.WARM),
    MILLRACE_SKEW_OFF(Engine.MILLRACE, Mode.SKEW_OFF),
    SPARK_SKEW_OFF(Engine.SPARK, Mode.SKEW_OFF);

    enum Mode {
        BEST,
        /** The second execution in one process, which reports its own time. */
        WARM,
        /** A shuffled hash join that leaves the hot key on one reducer. */
        SKEW_OFF
    }

    private final Engine engine;
    private final Mode mode;

    Contender(Engine engine, Mode mode) {
        this.engine = engine;
        this.mode = mode;
    }

    Engine engine() {
        return engine;
    }

    Mode mode() {
        return mode;
    }

    @Override
    public String toString() {
        return engine
                + switch (mode) {
                    case BEST -> "";
                    case WARM -> ", warm";
                    case SKEW_OFF -> ", skew off";
                };
    }
}
