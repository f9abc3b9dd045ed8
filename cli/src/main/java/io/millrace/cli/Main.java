package io.millrace.cli;

import java.io.IOException;
import java.net.URISyntaxException;

/**
 * The main class of {@code millrace.jar}. It alone is compiled for Java 8, so that an older JVM gets advice rather than
 * an {@code UnsupportedClassVersionError}.
 */
public final class Main {
    /** The class file version of Java 17. */
    private static final double NEEDED = 61;

    private Main() {}

    /** Runs the command that the arguments name, as {@code bin/millrace} does. */
    public static void main(String[] args) throws IOException, ReflectiveOperationException, URISyntaxException {
        if (Double.parseDouble(System.getProperty("java.class.version")) < NEEDED) {
            System.err.println("millrace: Java " + System.getProperty("java.version") + " in "
                    + System.getProperty("java.home") + " is too old: point JAVA_HOME at Java 17 or later, in"
                    + " hadoop-env.sh if it is set there, or under Oozie in the launcher's <env>.");
            System.exit(1);
        }
        Launcher.launch(args);
    }
}
