package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tuning.Profile;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CredentialsTest {
    private static final Text KEY = new Text("store");

    @Test
    void thoseOfTheCallersJobConfReachTheTables(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("t.csv"), "id,name\n1,a\n");
        Path catalog = Files.writeString(folder.resolve("catalog.yaml"), "tables:\n  t: locked://" + file + "\n");
        JobConf conf = new JobConf();
        conf.setClass("fs.locked.impl", LockedFileSystem.class, FileSystem.class);
        conf.getCredentials().addSecretKey(KEY, "open".getBytes(UTF_8));

        Tables tables = new Tables(conf, new org.apache.hadoop.fs.Path(catalog.toUri()), Profile.AUTO);

        assertThat(tables.columns(Tables.Name.of("t")).names()).containsExactly("id", "name");
    }

    static final class LockedFileSystem extends RawLocalFileSystem {
        @Override
        public URI getUri() {
            return URI.create("locked:///");
        }

        @Override
        public void initialize(URI uri, Configuration conf) throws IOException {
            if (new JobConf(conf).getCredentials().getSecretKey(KEY) == null) {
                throw new IOException("no key");
            }
            super.initialize(uri, conf);
        }
    }
}
