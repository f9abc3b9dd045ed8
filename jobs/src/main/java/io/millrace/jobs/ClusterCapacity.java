package io.millrace.jobs;

import io.millrace.jobs.cluster.ResourceManager;
import io.millrace.jobs.lower.Machines;
import java.io.IOException;
import java.util.function.IntSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** How many tasks a small cluster can run at once. YARN is asked once, and only if a stage is large enough to care. */
final class ClusterCapacity implements IntSupplier {
    /** A larger cluster is shared, so its size says little about what one job gets. */
    private static final int MOST_NODES = 8;

    private final JobConf conf;
    private int containers;

    ClusterCapacity(JobConf conf) {
        this.conf = conf;
    }

    @Override
    public synchronized int getAsInt() {
        if (containers == 0) {
            containers = isNamed() ? ask() : Machines.MANY_CONTAINERS;
        }
        return containers;
    }

    /** A plan can be explained for YARN without any cluster. */
    private boolean isNamed() {
        Configuration yarn = new YarnConfiguration(conf);
        return yarn.getBoolean(YarnConfiguration.RM_HA_ENABLED, false)
                || !YarnConfiguration.DEFAULT_RM_ADDRESS.equals(yarn.get(YarnConfiguration.RM_ADDRESS));
    }

    private int ask() {
        Configuration brief = new Configuration(conf);
        brief.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 100);
        brief.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 100);
        brief.setInt(
                YarnConfiguration.CLIENT_FAILOVER_MAX_ATTEMPTS,
                conf.getTrimmedStrings(YarnConfiguration.RM_HA_IDS).length);
        brief.setLong(YarnConfiguration.CLIENT_FAILOVER_SLEEPTIME_BASE_MS, 100);
        brief.setLong(YarnConfiguration.CLIENT_FAILOVER_SLEEPTIME_MAX_MS, 100);
        brief.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY, 0);
        brief.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SOCKET_TIMEOUTS_KEY, 0);
        try (YarnClient yarn = ResourceManager.connect(brief)) {
            return yarn.getYarnClusterMetrics().getNumNodeManagers() > MOST_NODES
                    ? Machines.MANY_CONTAINERS
                    : count(yarn);
        } catch (IOException | YarnException unanswered) {
            // Submitting waits longer, and reports what is wrong.
            JobRunner.checkInterrupt();
            return Machines.MANY_CONTAINERS;
        }
    }

    /** One node also holds the application master. */
    private int count(YarnClient yarn) throws IOException, YarnException {
        long task = allocated(UberJobs.taskMegabytes(conf));
        long master = allocated(UberJobs.masterMegabytes(conf));
        long count = 0;
        for (NodeReport node : yarn.getNodeReports(NodeState.RUNNING)) {
            count += Math.max(0, node.getCapability().getMemorySize() - master) / task;
            master = 0;
        }
        // A cluster without workers may be about to grow.
        return count == 0 ? Machines.MANY_CONTAINERS : Math.toIntExact(count);
    }

    private long allocated(int megabytes) {
        long step = Math.max(
                1,
                conf.getInt(
                        YarnConfiguration.RM_SCHEDULER_MINIMUM_ALLOCATION_MB,
                        YarnConfiguration.DEFAULT_RM_SCHEDULER_MINIMUM_ALLOCATION_MB));
        return (megabytes + step - 1) / step * step;
    }
}
