package io.millrace.benchmarks.race;

import java.util.List;
import java.util.OptionalInt;

/**
 * An engine run in one way: a column of the printed table.
 *
 * @param bufferMegabytes the size that the sort buffer is held to, if any
 */
public record Contender(Engine engine, Mode mode, Door door, OptionalInt bufferMegabytes) {
    public static final Contender MILLRACE = new Contender(Engine.MILLRACE, Mode.BEST);
    public static final Contender SPARK = new Contender(Engine.SPARK, Mode.BEST);
    public static final Contender DUCKDB = new Contender(Engine.DUCKDB, Mode.BEST);
    public static final Contender HADOOP = new Contender(Engine.HADOOP, Mode.BEST);
    public static final Contender SPARK_WARM = new Contender(Engine.SPARK, Mode.WARM);
    public static final Contender MILLRACE_SKEW_OFF = new Contender(Engine.MILLRACE, Mode.SKEW_OFF);
    public static final Contender SPARK_SKEW_OFF = new Contender(Engine.SPARK, Mode.SKEW_OFF);
    public static final Contender MILLRACE_JAVA = MILLRACE.through(Door.JAVA);

    public static final List<Contender> OF_TEMPLATES =
            List.of(MILLRACE, MILLRACE_JAVA, SPARK, DUCKDB, SPARK_WARM, MILLRACE_SKEW_OFF, SPARK_SKEW_OFF);

    public enum Mode {
        BEST,
        /** The second execution in one process, which reports its own time. */
        WARM,
        /** A shuffled hash join that leaves the hot key on one reducer. */
        SKEW_OFF
    }

    private Contender(Engine engine, Mode mode) {
        this(engine, mode, Door.SCRIPT, OptionalInt.empty());
    }

    public Contender through(Door other) {
        // Spark's process is a Java program already.
        boolean isSame = engine != Engine.MILLRACE && other == Door.JAVA;
        return new Contender(engine, mode, isSame ? Door.SCRIPT : other, bufferMegabytes);
    }

    public List<Contender> withBuffers(List<Integer> megabytes) {
        return megabytes.stream()
                .distinct()
                .map(size -> new Contender(engine, mode, door, OptionalInt.of(size)))
                .toList();
    }

    @Override
    public String toString() {
        return engine
                + switch (door) {
                    case SCRIPT -> "";
                    case JAVA -> ", Java API";
                    case SERVER -> ", running";
                    case HADOOP_JAR -> " on YARN";
                }
                + switch (mode) {
                    case BEST -> "";
                    case WARM -> ", warm";
                    case SKEW_OFF -> ", skew off";
                }
                + (bufferMegabytes.isPresent() ? ", " + bufferMegabytes.getAsInt() + " MB" : "");
    }
}
