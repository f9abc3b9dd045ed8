package io.millrace.jobs.cluster;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** For what YARN knows of an application and MapReduce's client does not tell. */
public final class ResourceManager {
    private ResourceManager() {}

    /** The caller closes the client. */
    public static YarnClient connect(Configuration conf) {
        YarnClient yarn = YarnClient.createYarnClient();
        yarn.init(new YarnConfiguration(conf));
        yarn.start();
        return yarn;
    }
}
