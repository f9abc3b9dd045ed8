package io.millrace.benchmarks.race;

import java.util.Locale;

/** A way into Millrace. Each has a Spark beside it that is used in the same way. */
public enum Door {
    /** {@code bin/millrace}, on the local runner. */
    SCRIPT,
    /** A program that calls the Java API, on the local runner. */
    JAVA,
    /** A running {@code serve}, and a Flight client. */
    SERVER,
    /** {@code hadoop jar}, on YARN and HDFS. */
    HADOOP_JAR;

    /** As {@code --door} spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
