package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;

/** Does an Oozie server's part for one {@code java} action: it starts Oozie's real launcher in a YARN container. */
final class OozieLauncher implements AutoCloseable {
    static final Path JARS = Built.CHECKOUT.resolve("minicluster-tests/target/oozie");
    static final Text TOKEN = new Text("metastore");

    private final MiniCluster cluster;
    private final Path scratch;
    private final org.apache.hadoop.fs.Path actionFolder;
    private final String tag = "oozie-" + UUID.randomUUID();
    private final JobConf site = new JobConf();
    private final YarnClient yarn = YarnClient.createYarnClient();

    OozieLauncher(MiniCluster cluster, Path scratch) {
        this.cluster = cluster;
        this.scratch = scratch;
        actionFolder = new org.apache.hadoop.fs.Path("/oozie", tag);
        site.addResource(new org.apache.hadoop.fs.Path(
                cluster.confFolder().resolve("yarn-site.xml").toUri()));
        yarn.init(site);
        yarn.start();
    }

    /** Returns what the launcher leaves for the server, by name: {@code final.status}, {@code output.properties}... */
    Map<String, String> run(List<String> args, Map<String, String> settings, Path... files) throws Exception {
        Map<String, LocalResource> resources = new HashMap<>();
        List<Path> all = new ArrayList<>(List.of(files));
        Collections.addAll(
                all, actionXml(settings), launcherXml(args), Built.JOB_JAR, JARS.resolve("oozie-sharelib-oozie.jar"));
        for (Path file : all) {
            resources.put(file.getFileName().toString(), upload(file));
        }
        Map<String, String> environment = Map.of(
                "CLASSPATH",
                String.join(
                        File.pathSeparator,
                        "$PWD",
                        "$PWD/*",
                        cluster.confFolder().toString(),
                        Hadoop.NEWEST.classpath()),
                "MILLRACE_HOME",
                scratch.toString());
        // The marker shows that the JVM ends by itself, with no thread left to hold the container.
        String command = "$JAVA_HOME/bin/java " + Hadoop.QUICK_JVM + " -Djava.io.tmpdir=$PWD/tmp"
                + " org.apache.oozie.action.hadoop.LauncherAM >" + scratch + "/stdout 2>" + scratch + "/stderr; touch "
                + scratch + "/ended";
        ApplicationSubmissionContext launcher = yarn.createApplication().getApplicationSubmissionContext();
        launcher.setResource(Resource.newInstance(1024, 1));
        launcher.setMaxAppAttempts(1);
        launcher.setAMContainerSpec(
                ContainerLaunchContext.newInstance(resources, environment, List.of(command), null, tokens(), null));
        ApplicationId id = yarn.submitApplication(launcher);
        try {
            Child.await(
                    "the launcher's end",
                    () -> Files.exists(scratch.resolve("ended"))
                            || yarn.getApplicationReport(id).getYarnApplicationState() == YarnApplicationState.FAILED);
        } finally {
            yarn.killApplication(id);
        }
        return actionData();
    }

    String stderr() throws IOException {
        return Files.readString(scratch.resolve("stderr"));
    }

    /** The jobs that Oozie would find by their tag, to kill them. */
    List<ApplicationReport> children() throws Exception {
        return yarn.getApplications(Set.of("MAPREDUCE"), EnumSet.allOf(YarnApplicationState.class), Set.of(tag));
    }

    static Properties properties(String text) throws IOException {
        Properties values = new Properties();
        values.load(new StringReader(text));
        return values;
    }

    /** As the server's, it holds all of Hadoop's defaults and the site's settings besides the action's. */
    private Path actionXml(Map<String, String> settings) throws IOException {
        Configuration action = new Configuration(site);
        settings.forEach(action::set);
        action.set("oozie.action.java.main", "io.millrace.cli.Main");
        action.set("oozie.child.mapreduce.job.tags", tag);
        return write(action, "action.xml");
    }

    private Path launcherXml(List<String> args) throws IOException {
        Configuration launcher = new Configuration(site);
        launcher.set("oozie.job.id", "0000001-240302010000000-oozie-W");
        launcher.set("oozie.action.id", "0000001-240302010000000-oozie-W@action");
        launcher.set("oozie.action.recovery.id", "recovery");
        launcher.set(
                "oozie.action.dir.path",
                cluster.hdfs().makeQualified(actionFolder).toString());
        launcher.set(
                "oozie.submitter.user", UserGroupInformation.getCurrentUser().getShortUserName());
        launcher.set("oozie.launcher.action.main.class", "org.apache.oozie.action.hadoop.JavaMain");
        launcher.setInt("oozie.action.main.arg.count", args.size());
        for (int i = 0; i < args.size(); i++) {
            launcher.set("oozie.action.main.arg." + i, args.get(i));
        }
        return write(launcher, "launcher.xml");
    }

    private Path write(Configuration conf, String name) throws IOException {
        try (OutputStream out = Files.newOutputStream(scratch.resolve(name))) {
            conf.writeXml(out);
        }
        return scratch.resolve(name);
    }

    /** A token that no job could fetch for itself, as those of an action's credentials are. */
    private static ByteBuffer tokens() throws IOException {
        Credentials credentials = new Credentials();
        credentials.addToken(TOKEN, new Token<>(new byte[] {1}, new byte[] {2}, new Text("EXAMPLE"), TOKEN));
        DataOutputBuffer bytes = new DataOutputBuffer();
        credentials.writeTokenStorageToStream(bytes);
        return ByteBuffer.wrap(bytes.getData(), 0, bytes.getLength());
    }

    private LocalResource upload(Path file) throws IOException {
        var target =
                new org.apache.hadoop.fs.Path(actionFolder, file.getFileName().toString());
        cluster.hdfs().copyFromLocalFile(new org.apache.hadoop.fs.Path(file.toUri()), target);
        FileStatus status = cluster.hdfs().getFileStatus(target);
        return LocalResource.newInstance(
                URL.fromPath(status.getPath()),
                LocalResourceType.FILE,
                LocalResourceVisibility.APPLICATION,
                status.getLen(),
                status.getModificationTime());
    }

    private Map<String, String> actionData() throws IOException {
        var file = new org.apache.hadoop.fs.Path(actionFolder, "action-data.seq");
        assertThat(cluster.hdfs().exists(file)).as(stderr()).isTrue();
        Map<String, String> data = new HashMap<>();
        try (SequenceFile.Reader in = new SequenceFile.Reader(site, SequenceFile.Reader.file(file))) {
            for (Text name = new Text(), value = new Text(); in.next(name, value); ) {
                data.put(name.toString(), value.toString());
            }
        }
        return data;
    }

    @Override
    public void close() {
        yarn.stop();
    }
}
