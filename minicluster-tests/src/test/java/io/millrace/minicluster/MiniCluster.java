package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;

/** HDFS and YARN daemons in this JVM, whose containers have only Hadoop's jars. */
final class MiniCluster implements AutoCloseable {
    static final Pattern APPLICATION = Pattern.compile("(application_\\d+_\\d+) http://");

    private static final String LOOPBACK = "127.0.0.1";

    private final java.nio.file.Path confFolder;
    private final int nodeManagers;
    private final MiniDFSCluster dfs;
    private final MiniMRYarnCluster yarn;
    private final List<MiniDFSCluster.DataNodeProperties> stoppedDataNodes = new ArrayList<>();

    /** Empties the folder first, and leaves the containers' logs in it. */
    MiniCluster(java.nio.file.Path folder) throws Exception {
        this(folder, new Configuration(false), 1, 2);
    }

    MiniCluster(java.nio.file.Path folder, Configuration settings, int dataNodes, int nodeManagers) throws Exception {
        this.nodeManagers = nodeManagers;
        FileUtil.fullyDelete(folder.toFile());
        System.setProperty("test.build.data", folder.toString());
        Configuration conf = new YarnConfiguration();
        settings.forEach(setting -> conf.set(setting.getKey(), setting.getValue()));
        conf.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
        dfs = new MiniDFSCluster.Builder(conf, folder.resolve("dfs").toFile())
                .numDataNodes(dataNodes)
                .build();
        dfs.waitActive();

        FileSystem.setDefaultUri(conf, dfs.getURI());
        conf.set(MRJobConfig.MR_AM_STAGING_DIR, "/staging");
        for (String daemon : List.of("yarn.resourcemanager", "yarn.nodemanager", "mapreduce.jobhistory")) {
            conf.set(daemon + ".bind-host", LOOPBACK);
        }
        conf.setInt(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, 100);
        conf.setInt(YarnConfiguration.NM_SLEEP_DELAY_BEFORE_SIGKILL_MS, 0);
        conf.setInt(YarnConfiguration.NM_PROCESS_KILL_WAIT_MS, 100);
        conf.setInt(YarnConfiguration.NM_MAX_PER_DISK_UTILIZATION_PERCENTAGE, 100);
        // A job's application master lingers for five seconds, and the next need not wait for it.
        conf.setInt("yarn.scheduler.capacity.maximum-am-resource-percent", 1);
        yarn = new MiniMRYarnCluster("millrace", nodeManagers);
        yarn.init(conf);
        yarn.start();
        assertThat(yarn.waitForNodeManagersToConnect(60_000)).isTrue();

        confFolder = Files.createDirectories(folder.resolve("conf"));
        writeSiteFiles();
    }

    private void writeSiteFiles() throws IOException {
        Configuration site = new Configuration(yarn.getConfig());
        // A minicluster hands containers the client's classpath, which would hide a jar that was never shipped.
        site.setBoolean(YarnConfiguration.IS_MINI_YARN_CLUSTER, false);
        site.set(
                MRJobConfig.MAPREDUCE_APPLICATION_CLASSPATH,
                Hadoop.NEWEST.classpath().replace(File.pathSeparator, ","));
        // MiniDFSCluster names a class from Hadoop's tests here, which containers do not have.
        site.unset("net.topology.node.switch.mapping.impl");
        site.set(MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, Hadoop.QUICK_JVM);
        site.set(MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS, Hadoop.QUICK_JVM);
        site.set(MRJobConfig.MAPRED_REDUCE_ADMIN_JAVA_OPTS, Hadoop.QUICK_JVM);
        // Tests' inputs are small enough to run without a job.
        site.set("millrace.driver.stage-size", "0");
        // Written as the site's own, without the record of where each value came from.
        StringBuilder xml = new StringBuilder("<configuration>\n");
        for (Map.Entry<String, String> entry : site) {
            xml.append("<property><name>%s</name><value><![CDATA[%s]]></value></property>\n"
                    .formatted(entry.getKey(), entry.getValue()));
        }
        xml.append("</configuration>\n");
        for (String part : List.of("core", "hdfs", "yarn", "mapred")) {
            Files.writeString(confFolder.resolve(part + "-site.xml"), xml);
        }
    }

    java.nio.file.Path confFolder() {
        return confFolder;
    }

    DistributedFileSystem hdfs() throws IOException {
        return dfs.getFileSystem();
    }

    String resourceManagerAddress() {
        return yarn.getConfig().get(YarnConfiguration.RM_ADDRESS);
    }

    Collection<RMApp> applications() {
        return yarn.getResourceManager().getRMContext().getRMApps().values();
    }

    /** The first application that a command announced. */
    RMApp applicationIn(String stderr) {
        Matcher mention = APPLICATION.matcher(stderr);
        assertThat(mention.find()).as(stderr).isTrue();
        return yarn.getResourceManager().getRMContext().getRMApps().get(ApplicationId.fromString(mention.group(1)));
    }

    /** Starts an application that only holds a container of this size, until it is killed. */
    RMApp occupy(int megabytes) throws Exception {
        try (YarnClient client = YarnClient.createYarnClient()) {
            client.init(yarn.getConfig());
            client.start();
            ApplicationSubmissionContext context = client.createApplication().getApplicationSubmissionContext();
            context.setResource(Resource.newInstance(megabytes, 1));
            context.setAMContainerSpec(
                    ContainerLaunchContext.newInstance(null, null, List.of("sleep 300"), null, null, null));
            RMApp holder = yarn.getResourceManager().getRMContext().getRMApps().get(client.submitApplication(context));
            Child.await("a container", () -> holder.getCurrentAppAttempt().getMasterContainer() != null);
            return holder;
        }
    }

    void kill(RMApp application) throws YarnException {
        yarn.getResourceManager()
                .getClientRMService()
                .forceKillApplication(KillApplicationRequest.newInstance(application.getApplicationId()));
    }

    /** The part files below a folder that jobs may be changing. */
    List<Path> partFiles(Path folder) throws IOException {
        List<Path> found = new ArrayList<>();
        try {
            for (FileStatus entry : hdfs().listStatus(folder)) {
                if (entry.isDirectory()) {
                    found.addAll(partFiles(entry.getPath()));
                } else if (entry.getPath().getName().matches("part-.*\\.parquet")) {
                    found.add(entry.getPath());
                }
            }
        } catch (FileNotFoundException moved) {
            // It has none.
        }
        return found;
    }

    void upload(java.nio.file.Path local, Path to) throws IOException {
        hdfs().copyFromLocalFile(new Path(local.toUri()), to);
    }

    java.nio.file.Path download(Path folder, java.nio.file.Path parent) throws IOException {
        java.nio.file.Path copy = parent.resolve(folder.getName());
        hdfs().copyToLocalFile(false, folder, new Path(copy.toUri()), true);
        return copy;
    }

    void stopBusiestDataNode() {
        DataNode busiest = Collections.max(dfs.getDataNodes(), Comparator.comparing(DataNode::getXceiverCount));
        stoppedDataNodes.add(dfs.stopDataNode(dfs.getDataNodes().indexOf(busiest)));
    }

    void restartDataNodes() throws IOException {
        for (MiniDFSCluster.DataNodeProperties stopped : stoppedDataNodes) {
            dfs.restartDataNode(stopped, true);
        }
        stoppedDataNodes.clear();
        dfs.waitActive();
    }

    void stopNodeManagerOf(String taskAttempt) {
        IntStream.range(0, nodeManagers)
                .mapToObj(yarn::getNodeManager)
                .filter(node -> node.getNMContext().getContainers().values().stream()
                        .anyMatch(container -> container
                                .getLaunchContext()
                                .getCommands()
                                .toString()
                                .contains(taskAttempt)))
                .findFirst()
                .orElseThrow()
                .stop();
    }

    @Override
    public void close() {
        try {
            yarn.stop();
        } finally {
            dfs.shutdown();
        }
    }
}
