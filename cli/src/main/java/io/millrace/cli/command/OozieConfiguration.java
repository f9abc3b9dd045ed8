package io.millrace.cli.command;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;

/** The settings, tokens and tags that Oozie has for the jobs of a {@code java} action. */
final class OozieConfiguration {
    private static final String ACTION_FILE = "oozie.action.conf.xml";
    private static final String CHILD_TAGS = "oozie.child.mapreduce.job.tags";
    private static final String RESOURCE = "millrace-action.xml";

    private OozieConfiguration() {}

    static boolean isUnderOozie() {
        return System.getProperty(ACTION_FILE) != null;
    }

    /**
     * Makes the action's settings a part of every configuration in this JVM, above the site's unless those are final. So
     * they reach a user's jar too, whose own code still overrides them.
     */
    static void install() throws IOException {
        // Each of these adds its site files, which must come before the action's.
        HdfsConfiguration.init();
        Configuration settings = departures(action(), new JobConf());
        String tokens = System.getenv(UserGroupInformation.HADOOP_TOKEN_FILE_LOCATION);
        if (tokens != null) {
            settings.set(MRJobConfig.MAPREDUCE_JOB_CREDENTIALS_BINARY, tokens);
        }
        // The launcher's working folder is on its classpath, and YARN removes it.
        try (OutputStream out = new FileOutputStream(RESOURCE)) {
            settings.writeXml(out);
        }
        if (Configuration.class.getResource("/" + RESOURCE) == null) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    ACTION_FILE + " is set, but the working folder is not on the classpath, as it is in Oozie's"
                            + " launcher. Outside Oozie, pass that file with -conf.");
        }
        Configuration.addDefaultResource(RESOURCE);
    }

    /** Oozie kills an action's jobs by these tags, so no other setting may replace them. */
    static void keepTags(Configuration conf) {
        if (isUnderOozie()) {
            Set<String> tags = new LinkedHashSet<>(conf.getTrimmedStringCollection(MRJobConfig.JOB_TAGS));
            if (tags.addAll(action().getTrimmedStringCollection(CHILD_TAGS))) {
                conf.set(MRJobConfig.JOB_TAGS, String.join(",", tags));
            }
        }
    }

    /**
     * Oozie's file also holds all the defaults of the server's Hadoop, and a copy of the site's settings. Taken for the
     * user's choices, those would leave nothing to tune.
     */
    static Configuration departures(Configuration action, Configuration site) {
        Configuration departures = new Configuration(false);
        for (Map.Entry<String, String> setting : action) {
            String key = setting.getKey();
            String[] sources = action.getPropertySources(key);
            boolean isDefault = sources != null && sources.length > 0 && sources[0].endsWith("-default.xml");
            if (!isDefault && !setting.getValue().equals(site.getRaw(key))) {
                departures.set(key, setting.getValue());
            }
        }
        return departures;
    }

    private static Configuration action() {
        File file = new File(System.getProperty(ACTION_FILE));
        if (!file.isFile()) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND,
                    ACTION_FILE + " names " + file + ", which is not a file. Leave that property to Oozie.");
        }
        Configuration action = new Configuration(false);
        action.addResource(new Path(file.toURI()));
        return action;
    }
}
