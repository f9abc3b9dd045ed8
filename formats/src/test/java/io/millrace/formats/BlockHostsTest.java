package io.millrace.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

class BlockHostsTest {
    @Test
    void smallFilesAreGroupedEvenlyByTheirHosts() throws IOException {
        List<FileStatus> files = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            String[] replicas = i % 2 == 0 ? new String[] {"b", "a"} : new String[] {"c", "d"};
            files.add(new LocatedFileStatus(
                    new FileStatus(10, false, 2, 128, 0, new Path("/f" + i)),
                    new BlockLocation[] {new BlockLocation(replicas, replicas, 0, 10)}));
        }
        BlockHosts hosts = new BlockHosts(new Configuration(false), files);

        assertThat(hosts.groupedByHost(files, FileStatus::getPath))
                .extracting(file -> file.getPath().getName())
                .containsExactly("f0", "f4", "f1", "f5", "f2", "f6", "f3", "f7");
        assertThat(hosts.holding(List.of(
                        new BlockHosts.Extent(new Path("/f0"), 0, 4), new BlockHosts.Extent(new Path("/f1"), 0, 9))))
                .containsExactly("c", "d", "a");
    }
}
