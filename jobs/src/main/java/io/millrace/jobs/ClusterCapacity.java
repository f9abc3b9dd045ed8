package io.millrace.jobs;

import io.millrace.jobs.cluster.ResourceManager;
import io.millrace.jobs.lower.Machines;
import java.io.IOException;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/** How many tasks a small cluster can run at once. YARN is asked once, and only if a stage is large enough to care. */
final class ClusterCapacity implements ToIntFunction<TaskType> {
    /** A larger cluster is shared, so its size says little about what one job gets. */
    private static final int MOST_NODES = 8;

    private static final int MOST_WAIT_MILLIS = 2000;

    private final JobConf conf;

    /** Empty if the cluster is large or unknown. */
    private @Nullable List<NodeReport> nodes;

    ClusterCapacity(JobConf conf) {
        this.conf = conf;
    }

    @Override
    public synchronized int applyAsInt(TaskType type) {
        if (nodes == null) {
            nodes = isNamed() ? ask() : List.of();
        }
        return count(nodes, type);
    }

    /** A plan can be explained for YARN without any cluster. */
    private boolean isNamed() {
        Configuration yarn = new YarnConfiguration(conf);
        return yarn.getBoolean(YarnConfiguration.RM_HA_ENABLED, false)
                || !YarnConfiguration.DEFAULT_RM_ADDRESS.equals(yarn.get(YarnConfiguration.RM_ADDRESS));
    }

    private List<NodeReport> ask() {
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
        brief.setInt(CommonConfigurationKeys.IPC_CLIENT_RPC_TIMEOUT_KEY, MOST_WAIT_MILLIS);
        try (YarnClient yarn = ResourceManager.connect(brief)) {
            return yarn.getYarnClusterMetrics().getNumNodeManagers() > MOST_NODES
                    ? List.of()
                    : yarn.getNodeReports(NodeState.RUNNING);
        } catch (IOException | YarnException unanswered) {
            // Submitting waits longer, and reports what is wrong.
            JobRunner.checkInterrupt();
            return List.of();
        }
    }

    /** One node also holds the application master. */
    private int count(List<NodeReport> running, TaskType type) {
        long task = allocated(conf.getMemoryRequired(type));
        long master = allocated(UberJobs.masterMegabytes(conf));
        long count = 0;
        for (NodeReport node : running) {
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
