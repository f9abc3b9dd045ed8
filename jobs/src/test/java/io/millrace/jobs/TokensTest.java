package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.token.Token;
import org.junit.jupiter.api.Test;

/** No stage may be left with a token that YARN cancelled at the end of the stage before. */
class TokensTest {
    private final JobConf conf = new JobConf();
    private final Text service = new Text("namenode:8020");

    @Test
    void aTokenThatOneJobFetchedIsNotHandedToTheNext() throws IOException {
        Configuration settings = Tokens.requestedFor(conf, List.of());
        Job.getInstance(settings).getCredentials().addToken(service, new Token<>());
        assertThat(Job.getInstance(settings).getCredentials().getToken(service)).isNull();
        assertThat(settings.getBoolean(MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, true))
                .isTrue();
    }

    @Test
    void aCallersTokenReachesEveryJobAndIsNotCancelled() throws IOException {
        conf.getCredentials().addToken(service, new Token<>());
        Configuration settings = Tokens.requestedFor(conf, List.of());
        assertThat(Job.getInstance(settings).getCredentials().getToken(service)).isNotNull();
        assertThat(settings.getBoolean(MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, true))
                .isFalse();
    }
}
