package io.millrace.jobs;

import io.millrace.tuning.Choices;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/**
 * Closing a file on HDFS often comes just before the NameNode has heard from the DataNodes, and the client then sleeps for
 * 400 ms. Submitting a stage closes some thirty files in turn.
 */
final class HdfsWaits {
    private static final String FIRST_DELAY_MILLIS = "dfs.client.block.write.locateFollowingBlock.initial.delay.ms";
    private static final String RETRIES = "dfs.client.block.write.locateFollowingBlock.retries";

    private HdfsWaits() {}

    /** The delay doubles at each retry. A site that has tuned either key knows its NameNode better. */
    static void shorten(Choices choices) {
        Configuration conf = choices.conf();
        if (!"file".equals(FileSystem.getDefaultUri(conf).getScheme())
                && conf.getInt(FIRST_DELAY_MILLIS, 400) == 400
                && conf.getInt(RETRIES, 5) == 5
                && choices.isOpen(FIRST_DELAY_MILLIS)
                && choices.isOpen(RETRIES)) {
            choices.choose(FIRST_DELAY_MILLIS, 10, "close files on HDFS sooner");
            choices.choose(RETRIES, 11, "and still wait as long in all");
        }
    }
}
