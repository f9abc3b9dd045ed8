package io.millrace.formats;

import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** HDFS daemons for tests that write many files. */
public final class QuickHdfs {
    private QuickHdfs() {}

    public static MiniDFSCluster start(File storage) throws IOException {
        Configuration settings = new Configuration();
        // Closing a file otherwise sleeps 400 ms whenever it outruns the DataNode's report.
        settings.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 2);
        settings.setInt("dfs.client.block.write.locateFollowingBlock.retries", 14);
        return new MiniDFSCluster.Builder(settings, storage).build();
    }
}
