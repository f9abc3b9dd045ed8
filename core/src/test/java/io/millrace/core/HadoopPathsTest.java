package io.millrace.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;

class HadoopPathsTest {
    public static final class Named extends LocalFileSystem {}

    @Test
    void findsWhatHadoopFinds() throws IOException {
        Configuration conf = new Configuration();
        assertThat(HadoopPaths.fileSystem(new Path("/a"), conf)).isSameAs(FileSystem.getLocal(conf));

        conf.setClass(HadoopPaths.LOCAL_CLASS, Named.class, FileSystem.class);
        assertThat(HadoopPaths.fileSystem(new Path("/a"), conf)).isSameAs(FileSystem.getLocal(conf));

        conf.setBoolean(HadoopPaths.LOCAL_UNCACHED, true);
        conf.setClass("fs.other.impl", RawLocalFileSystem.class, FileSystem.class);
        conf.setBoolean("fs.other.impl.disable.cache", true);
        for (String defaultSystem : new String[] {"file:///", "other://host/"}) {
            FileSystem.setDefaultUri(conf, defaultSystem);
            for (String name : new String[] {"a", "/a", "file:/a", "file:///a", "other://host/a", "other:/a"}) {
                Path path = new Path(name);
                FileSystem found = HadoopPaths.fileSystem(path, conf);
                assertThat(found).as(name).hasSameClassAs(path.getFileSystem(conf));
                assertThat(found.getConf()).isSameAs(conf);
            }
        }
    }
}
