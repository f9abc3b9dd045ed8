package io.millrace.cli.command;

import java.util.List;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;

/** Hides or shows what Hadoop and the libraries log. */
final class HadoopLog {
    private HadoopLog() {}

    static void show(boolean shown) {
        if (hasLog4j()) {
            Log4j.show(shown);
        }
    }

    /** Shows what a user's program logs, as {@code hadoop jar} would, and of Hadoop's own log the warnings. */
    static void showProgram(boolean verbose) {
        show(true);
        if (!verbose && hasLog4j()) {
            Log4j.quietenHadoop();
        }
    }

    /** Hadoop's distributions log through Log4j 1. A classpath put together without it keeps its own arrangement. */
    private static boolean hasLog4j() {
        return HadoopLog.class.getResource("/org/apache/log4j/LogManager.class") != null;
    }

    private static final class Log4j {
        /** Hadoop's own programs, and the progress and counters that a driver asks for. */
        private static final List<String> PROGRAMS = List.of("examples", "streaming", "tools", "mapreduce.Job");

        /** These warn at every start. */
        private static final List<String> ROUTINE = List.of("util.NativeCodeLoader", "metrics2");

        static void quietenHadoop() {
            if (Level.INFO.equals(Logger.getRootLogger().getLevel())) {
                setUnlessChosen("org.apache.hadoop", Level.WARN);
                setUnlessChosen("io.millrace", Level.WARN);
                PROGRAMS.forEach(name -> setUnlessChosen("org.apache.hadoop." + name, Level.INFO));
                ROUTINE.forEach(name -> setUnlessChosen("org.apache.hadoop." + name, Level.ERROR));
            }
        }

        private static void setUnlessChosen(String name, Level level) {
            Logger logger = Logger.getLogger(name);
            if (logger.getLevel() == null) {
                logger.setLevel(level);
            }
        }

        static void show(boolean shown) {
            Logger root = Logger.getRootLogger();
            if (shown && !root.getAllAppenders().hasMoreElements()) {
                root.setLevel(Level.INFO);
                root.addAppender(new ConsoleAppender(
                        new PatternLayout("%d{ISO8601} %p %c{2}: %m%n"), ConsoleAppender.SYSTEM_ERR));
            }
            LogManager.getLoggerRepository().setThreshold(shown ? Level.ALL : Level.OFF);
        }
    }
}
