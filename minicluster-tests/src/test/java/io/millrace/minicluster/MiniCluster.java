package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;

/** HDFS and YARN daemons in this JVM, whose containers have only Hadoop's jars. */
final class MiniCluster implements AutoCloseable {
    static final Pattern APPLICATION = Pattern.compile("(application_\\d+_\\d+) http://");

    private static final String LOOPBACK = "127.0.0.1";
    private static final int NODE_MANAGERS = 2;

    private final java.nio.file.Path confFolder;
    private final MiniDFSCluster dfs;
    private final MiniMRYarnCluster yarn;

    /** Empties the folder first, and leaves the containers' logs in it. */
    MiniCluster(java.nio.file.Path folder) throws Exception {
        FileUtil.fullyDelete(folder.toFile());
        System.setProperty("test.build.data", folder.toString());
        Configuration conf = new YarnConfiguration();
        conf.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
        dfs = new MiniDFSCluster.Builder(conf, folder.resolve("dfs").toFile())
                .numDataNodes(1)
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
        yarn = new MiniMRYarnCluster("millrace", NODE_MANAGERS);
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

    FileSystem hdfs() throws IOException {
        return dfs.getFileSystem();
    }

    /** The first application that a command announced. */
    RMApp applicationIn(String stderr) {
        Matcher mention = APPLICATION.matcher(stderr);
        assertThat(mention.find()).as(stderr).isTrue();
        return yarn.getResourceManager().getRMContext().getRMApps().get(ApplicationId.fromString(mention.group(1)));
    }

    void kill(RMApp application) throws YarnException {
        yarn.getResourceManager()
                .getClientRMService()
                .forceKillApplication(KillApplicationRequest.newInstance(application.getApplicationId()));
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
