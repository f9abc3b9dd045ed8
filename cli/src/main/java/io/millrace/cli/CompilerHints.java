package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/**
 * Keeps HotSpot's optimising compiler away from code that is busy only while a process starts: loading classes, setting
 * up lambdas and parsing the configuration. Compiling that takes an eighth of a small run's CPU, and ends too late to pay.
 * {@code hadoop jar} takes no JVM options from a jar, so this does what {@code jcmd Compiler.directives_add} does.
 */
final class CompilerHints implements Runnable {
    private static final String DIRECTIVES = """
            [{c2: {Exclude: true}, match: [
              "java/lang/ClassLoader.*", "jdk/internal/loader/*.*", "java/net/URL.*", "java/net/URLStreamHandler.*",
              "sun/net/www/ParseUtil.*", "java/util/jar/*.*", "jdk/internal/util/jar/*.*", "java/util/zip/ZipFile*.*",
              "jdk/internal/org/objectweb/*.*", "jdk/internal/classfile/*.*", "sun/invoke/*.*",
              "java/lang/invoke/MethodType*.*", "java/lang/invoke/InvokerBytecodeGenerator.*",
              "picocli/*.*", "*/wstx/*.*", "org/apache/hadoop/conf/Configuration$Parser.*",
              "org/apache/hadoop/conf/Configuration.load*"]}]
            """;

    private CompilerHints() {}

    static void giveInBackground() {
        Thread thread = new Thread(new CompilerHints(), "millrace-compiler-hints");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void run() {
        try {
            give(Path.of(System.getProperty("java.io.tmpdir")));
        } catch (IOException | JMException | RuntimeException notHotSpot) {
            // The run is only slower.
        }
    }

    /** Returns the JVM's answer. It reads directives only from a file, which stays in the folder for a moment. */
    static String give(Path folder) throws IOException, JMException {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Path file = Files.createTempFile(folder, "millrace-compiler-", ".json");
        try {
            Files.writeString(file, DIRECTIVES, UTF_8);
            return String.valueOf(server.invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "compilerDirectivesAdd",
                    new Object[] {new String[] {"\"" + file + "\""}},
                    new String[] {String[].class.getName()}));
        } finally {
            Files.delete(file);
        }
    }
}
