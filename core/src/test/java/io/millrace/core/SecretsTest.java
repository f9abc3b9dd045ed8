package io.millrace.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    private final Configuration conf = new Configuration();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "fs.s3a.secret.key | hunter22",
                "fs.azure.account.key.store.dfs.core.windows.net | hunter22",
                "db.PASSWORD | hunter22",
                "service.auth-token | hunter22",
                "listed | hunter22",
                "db.password | ${plain}",
                "mapreduce.map.env | A=1,AWS_SECRET_ACCESS_KEY=hunter22,B=2",
                "mapreduce.map.java.opts | -Xmx1g -Ddb.password=hunter22 -ea",
                "db.url | jdbc:postgresql://me:hunter22@db/sales"
            })
    void aSecretIsMaskedUnderItsKeyAndInAnyText(String key, String value) {
        conf.set("plain", "hunter22");
        conf.set("mapreduce.job.redacted-properties", "listed");
        conf.set(key, value);
        Secrets secrets = Secrets.of(conf);
        assertThat(secrets.value(key, conf.get(key))).contains(Secrets.MASK).doesNotContain("hunter22");
        assertThat(secrets.scrub("denied for hunter22.")).isEqualTo("denied for <redacted>.");
        secrets.hideInHistoryOf(conf);
        assertThat(conf.getStrings("mapreduce.job.redacted-properties")).contains(key, "listed");
    }

    @Test
    void otherTextStaysAsItIs() {
        String text = "ClientCredential hdfs://nn:8020/a@b key=7 mapreduce.map.memory.mb = 1024 $1";
        assertThat(Secrets.of(conf).scrub(text)).isEqualTo(text);
    }

    @Test
    void aCauseShowsNoSecretEither() {
        conf.set("db.password", "hunter22");
        MillraceException failure = new MillraceException(
                ErrorCode.IO_ERROR, "No access.", new IOException(new IllegalStateException("hunter22 is wrong")));
        MillraceException clean = Secrets.of(conf).scrub(failure);
        StringWriter trace = new StringWriter();
        clean.printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString()).contains("<redacted> is wrong").doesNotContain("hunter22");
        assertThat(clean).hasMessage("IO_ERROR: No access.");
    }
}
