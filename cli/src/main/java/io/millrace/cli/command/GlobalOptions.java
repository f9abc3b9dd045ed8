package io.millrace.cli.command;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.GenericOptionsParser;
import picocli.CommandLine.Option;

/** The options that may stand before or after the command's name: Hadoop's generic ones, and a few of ours. */
final class GlobalOptions {
    @Option(names = "-D", paramLabel = "KEY=VALUE", description = "Set a Hadoop property.")
    private List<String> properties = new ArrayList<>();

    @Option(
            names = {"-conf", "--conf"},
            paramLabel = "FILE",
            description = "Add a Hadoop configuration file.")
    private List<String> confFiles = new ArrayList<>();

    @Option(names = "-fs", paramLabel = "URI", description = "The default file system.")
    private List<String> fileSystems = new ArrayList<>();

    @Option(names = "-jt", paramLabel = "local|HOST:PORT", description = "The ResourceManager.")
    private List<String> resourceManagers = new ArrayList<>();

    @Option(names = "-files", paramLabel = "A,B", description = "Files to copy to each task.")
    private List<String> files = new ArrayList<>();

    @Option(names = "-libjars", paramLabel = "A,B", description = "Jars to add to the classpath.")
    private List<String> jars = new ArrayList<>();

    @Option(names = "-archives", paramLabel = "A,B", description = "Archives to unpack for each task.")
    private List<String> archives = new ArrayList<>();

    @Option(names = "--verbose", description = "Show Hadoop's log, and the stack trace of an error.")
    boolean verbose;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Print this help.")
    boolean help;

    /** Adds the options that stood earlier on the command line, which lose where only one value can. */
    void precededBy(GlobalOptions earlier) {
        properties.addAll(0, earlier.properties);
        confFiles.addAll(0, earlier.confFiles);
        fileSystems.addAll(0, earlier.fileSystems);
        resourceManagers.addAll(0, earlier.resourceManagers);
        files.addAll(0, earlier.files);
        jars.addAll(0, earlier.jars);
        archives.addAll(0, earlier.archives);
        verbose |= earlier.verbose;
    }

    /** Only what these options set. */
    Configuration given() {
        return appliedTo(() -> new Configuration(false));
    }

    Configuration appliedTo(Supplier<Configuration> base) {
        List<String> args = hadoopArguments();
        try {
            Configuration conf = base.get();
            if (!args.isEmpty()) {
                conf = new GenericOptionsParser(conf, args.toArray(new String[0])).getConfiguration();
            }
            // Makes Hadoop read the -conf files now, and check -fs.
            FileSystem.getDefaultUri(conf);
            OozieConfiguration.keepTags(conf);
            return conf;
        } catch (IOException | RuntimeException e) {
            String reason = String.valueOf(e.getMessage()).replace('\n', ' ');
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "Hadoop's configuration cannot be loaded: " + reason + ". Check -conf, -fs, -files, -libjars and"
                            + " HADOOP_CONF_DIR.",
                    e);
        }
    }

    /** Refuses what Hadoop would silently ignore. */
    private List<String> hadoopArguments() {
        List<String> args = new ArrayList<>();
        for (String property : properties) {
            if (property.indexOf('=') < 1) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION, "-D takes KEY=VALUE, but got \"" + property + "\".");
            }
            Collections.addAll(args, "-D", property);
        }
        for (String file : confFiles) {
            File local = new File(file.replaceFirst("^file:", ""));
            if (!local.canRead() || local.isDirectory()) {
                throw new MillraceException(
                        ErrorCode.PATH_NOT_FOUND, "-conf names " + file + ", which is not a readable local file.");
            }
            Collections.addAll(args, "-conf", file);
        }
        addLast(args, "-fs", fileSystems);
        addLast(args, "-jt", resourceManagers);
        addAll(args, "-files", files);
        addAll(args, "-libjars", jars);
        addAll(args, "-archives", archives);
        return args;
    }

    private static void addLast(List<String> args, String option, List<String> values) {
        addAll(args, option, values.subList(Math.max(0, values.size() - 1), values.size()));
    }

    private static void addAll(List<String> args, String option, List<String> values) {
        if (!values.isEmpty()) {
            Collections.addAll(args, option, String.join(",", values));
        }
    }
}
