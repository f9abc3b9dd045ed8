package io.millrace.cli.command;

import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;

/** Hides or shows what Hadoop and the libraries log. */
final class HadoopLog {
    private HadoopLog() {}

    static void show(boolean shown) {
        // Hadoop's distributions log through Log4j 1. A classpath put together without it keeps its own arrangement.
        if (HadoopLog.class.getResource("/org/apache/log4j/LogManager.class") != null) {
            Log4j.show(shown);
        }
    }

    private static final class Log4j {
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
