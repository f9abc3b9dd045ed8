package io.millrace.jobs;

import io.millrace.tuning.Choices;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/** Chooses how HDFS's client writes. Keys come in pairs, and a site that has tuned either knows its cluster better. */
final class HdfsClient {
    private static final String FIRST_DELAY_MILLIS = "dfs.client.block.write.locateFollowingBlock.initial.delay.ms";
    private static final String RETRIES = "dfs.client.block.write.locateFollowingBlock.retries";
    private static final String PACKET_BYTES = "dfs.client-write-packet-size";
    private static final String PACKETS_IN_FLIGHT = "dfs.client.write.max-packets-in-flight";

    private HdfsClient() {}

    static void tune(Choices choices) {
        Configuration conf = choices.conf();
        if ("file".equals(FileSystem.getDefaultUri(conf).getScheme())) {
            return;
        }
        // Until then, no configuration has the site's hdfs-site.xml.
        HdfsConfiguration.init();
        // Closing a file often comes just before the NameNode has heard from the DataNodes. The delay doubles at each
        // retry.
        if (isUntuned(choices, FIRST_DELAY_MILLIS, 400) && isUntuned(choices, RETRIES, 5)) {
            choices.choose(FIRST_DELAY_MILLIS, 10, "close files on HDFS sooner");
            choices.choose(RETRIES, 11, "and still wait as long in all");
        }
        if (isUntuned(choices, PACKET_BYTES, 65536) && isUntuned(choices, PACKETS_IN_FLIGHT, 80)) {
            choices.choose(PACKET_BYTES, 524288, "fewer packets to hand on and acknowledge");
            choices.choose(PACKETS_IN_FLIGHT, 16, "and still hold few megabytes for each file");
        }
    }

    private static boolean isUntuned(Choices choices, String key, int hadoops) {
        return choices.conf().getInt(key, hadoops) == hadoops && choices.isOpen(key);
    }
}
