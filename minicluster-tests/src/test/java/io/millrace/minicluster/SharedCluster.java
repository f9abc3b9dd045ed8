package io.millrace.minicluster;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** Gives tests a {@link MiniCluster} parameter. Each JVM of tests starts its own when first asked. */
final class SharedCluster extends TypeBasedParameterResolver<MiniCluster> {
    @Override
    public MiniCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(MiniCluster.class, key -> start(), MiniCluster.class);
    }

    private static MiniCluster start() {
        Configuration settings = new Configuration(false);
        // Hadoop would sleep 400 ms in closing a file, and 5 s between asking whether a job has ended.
        settings.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 10);
        settings.setInt("dfs.client.block.write.locateFollowingBlock.retries", 12);
        settings.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 250);
        String folder = "minicluster-tests/target/" + System.getProperty("millrace.cluster", "cluster");
        try {
            return new MiniCluster(Built.CHECKOUT.resolve(folder), settings, 1, 2);
        } catch (Exception e) {
            throw new IllegalStateException("The minicluster did not start", e);
        }
    }
}
