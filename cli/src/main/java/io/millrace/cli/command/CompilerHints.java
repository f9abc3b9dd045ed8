package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.management.DynamicMBean;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Keeps HotSpot's optimising compiler away from code that is busy only while a process starts. Compiling that takes a
 * quarter of a small run's CPU, and ends too late to pay. Such code is still inlined into the loops that call it.
 * {@code hadoop jar} takes no JVM options from a jar, so this does what {@code jcmd Compiler.directives_add} does.
 */
final class CompilerHints {
    /** Loading classes, setting up lambdas and parsing the configuration. */
    private static final String STARTING = """
            "java/lang/ClassLoader.*", "jdk/internal/loader/*.*", "java/net/URL.*", "java/net/URLStreamHandler.*",
            "sun/net/www/ParseUtil.*", "java/util/jar/*.*", "jdk/internal/util/jar/*.*", "java/util/zip/ZipFile*.*",
            "jdk/internal/org/objectweb/*.*", "jdk/internal/classfile/*.*", "sun/invoke/*.*", "jdk/internal/jimage/*.*",
            "java/lang/invoke/MethodType*.*", "java/lang/invoke/InvokerBytecodeGenerator.*",
            "picocli/*.*", "*/wstx/*.*", "org/apache/hadoop/conf/Configuration$Parser.*",
            "org/apache/hadoop/conf/Configuration.load*", "org/xerial/snappy/SnappyLoader.*", "io/millrace/cli/Lib*.*",
            """;

    /** Planning, and files' metadata. Templates keep their rows in arrays, but a user's program may live on these. */
    private static final String PLANNING = """
            "java/lang/String*.*", "java/lang/AbstractStringBuilder.*", "java/lang/Class.*", "java/lang/invoke/*.*",
            "java/lang/reflect/*.*", "sun/reflect/*.*", "jdk/internal/reflect/*.*", "java/net/*.*", "sun/net/*.*",
            "java/util/stream/*.*", "java/util/concurrent/ConcurrentHashMap*.*", "java/util/HashMap*.*",
            "java/util/LinkedHashMap*.*", "java/util/WeakHashMap*.*", "java/util/Properties*.*",
            "java/util/ArrayList*.*", "java/util/Abstract*.*", "java/util/ImmutableCollections*.*",
            "java/util/Collections*.*", "java/util/Spliterator*.*", "java/util/HashSet.*",
            "java/util/zip/Inflater*.*", "java/io/DataInputStream.readUTF",
            "org/apache/hadoop/conf/*.*", "*/thirdparty/*.*", "com/google/common/collect/*.*", "org/apache/calcite/*.*",
            "shaded/parquet/org/apache/thrift/*.*", "org/apache/parquet/format/*.*",
            "io/millrace/combiners/Aggregation.place", "io/millrace/combiners/Aggregates.*",
            "io/millrace/jobs/sql/*.*", "io/millrace/jobs/plan/*.*", "io/millrace/jobs/optimize/*.*",
            """;

    /** Methods that become busy while they are excluded stay unoptimised for the life of the process. */
    enum Excluded {
        /** For a server, or a user's program. */
        START(STARTING),
        START_AND_PLANNING(STARTING + PLANNING),
        /** For a process that is about to end. */
        EVERYTHING("\"*.*\"");

        private final String methods;

        Excluded(String methods) {
            this.methods = methods;
        }
    }

    private static final String OPERATION = "compilerDirectivesAdd";

    private CompilerHints() {}

    static void give(Excluded excluded) {
        try {
            give(excluded, Path.of(System.getProperty("java.io.tmpdir")));
        } catch (IOException | JMException | RuntimeException notHotSpot) {
            // The run is only slower.
        }
    }

    /** Returns the JVM's answer. It reads directives only from a file, which stays in the folder for a moment. */
    static String give(Excluded excluded, Path folder) throws IOException, JMException {
        List<?> beans = dynamicBeans();
        Path file = Files.createTempFile(folder, "millrace-compiler-", ".json");
        try {
            Files.writeString(file, "[{c2: {Exclude: true}, match: [" + excluded.methods + "]}]", UTF_8);
            Object[] arguments = {new String[] {"\"" + file + "\""}};
            String[] signature = {String[].class.getName()};
            if (beans.size() == 1 && beans.get(0) instanceof DynamicMBean commands) {
                return String.valueOf(commands.invoke(OPERATION, arguments, signature));
            }
            ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
            return String.valueOf(
                    ManagementFactory.getPlatformMBeanServer().invoke(commands, OPERATION, arguments, signature));
        } finally {
            Files.delete(file);
        }
    }

    /** OpenJDK has one, that of the diagnostic commands. Starting the server of all beans takes twice as long. */
    @SuppressWarnings({"unchecked", "rawtypes"})
    private static List<?> dynamicBeans() {
        try {
            return ManagementFactory.getPlatformMXBeans((Class) DynamicMBean.class);
        } catch (IllegalArgumentException notListed) {
            return List.of();
        }
    }
}
