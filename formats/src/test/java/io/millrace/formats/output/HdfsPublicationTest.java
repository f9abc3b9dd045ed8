package io.millrace.formats.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.ErrorCode;
import io.millrace.formats.QuickHdfs;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class HdfsPublicationTest extends PublicationContract {
    private static MiniDFSCluster cluster;
    private static int folders;

    @BeforeAll
    static void startCluster(@TempDir File storage) throws IOException {
        cluster = QuickHdfs.start(storage);
    }

    @AfterAll
    static void stopCluster() {
        cluster.shutdown();
    }

    @Override
    Path newFolder() throws IOException {
        Path folder = cluster.getFileSystem().makeQualified(new Path("/test-" + folders++));
        cluster.getFileSystem().mkdirs(folder);
        return folder;
    }

    @Test
    void replacedDataGoesToTheTrashWhereThatIsOn() throws IOException {
        run(target(OutputMode.ERROR), "old");
        conf.setLong("fs.trash.interval", 60);
        run(target(OutputMode.OVERWRITE), "new");
        List<String> trashed = new ArrayList<>();
        for (RemoteIterator<LocatedFileStatus> files = fs.listFiles(fs.getTrashRoot(out), true); files.hasNext(); ) {
            trashed.add(files.next().getPath().getName());
        }
        assertThat(trashed).isEqualTo(OLD);
        assertThat(names(base)).containsExactly("out");
    }

    /** Its hundreds of runs take most of a minute here. */
    @Override
    @ParameterizedTest
    @CsvSource({"OVERWRITE,1", "APPEND,1", "OVERWRITE,1000", "APPEND,1000"})
    @Tag("full")
    void whicheverStepFailsThePartitionsAreAllOldOrAllNew(OutputMode mode, int failures) throws IOException {
        super.whicheverStepFailsThePartitionsAreAllOldOrAllNew(mode, failures);
    }

    @Test
    void theRootIsNoOutput() throws IOException {
        assertRefused(
                ErrorCode.UNSAFE_OUTPUT,
                new OutputTarget(base.getParent(), OutputMode.OVERWRITE, true, true, true),
                List.of(),
                SCHEMA);
    }
}
