package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.formats.FileFormat;
import io.millrace.formats.output.OutputMode;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.token.Token;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    /** Another cluster, which notes the file systems that the job of each task that reads from it took tokens for. */
    public static final class Source extends RawLocalFileSystem {
        static final List<String> REQUESTS = new CopyOnWriteArrayList<>();

        @Override
        public URI getUri() {
            return URI.create("source://far/");
        }

        @Override
        public FSDataInputStream open(Path file, int bufferSize) throws IOException {
            if (getConf().get(MRJobConfig.TASK_ATTEMPT_ID) != null) {
                REQUESTS.add(getConf().get(MRJobConfig.JOB_NAMENODES));
            }
            return super.open(file, bufferSize);
        }
    }

    @ParameterizedTest(name = "rows are replaced, not compacted: {0}")
    @ValueSource(booleans = {true, false})
    void jobsThatRewriteTheFilesOfACloneTakeTokensForItsSource(boolean replaces, @TempDir File folder)
            throws IOException {
        conf.set("hadoop.tmp.dir", folder + "/tmp");
        conf.set("millrace.driver.stage-size", "0");
        conf.setClass("fs.source.impl", Source.class, FileSystem.class);
        conf.setBoolean("fs.source.impl.disable.cache", true);
        Path original = new Path(folder + "/original");
        Millrace.sql(conf, "select * from values (1), (2) v(n)")
                .format(FileFormat.DELTA)
                .output(original)
                .run();
        Path clone = cloneOf(new File(folder, "original"), replaces ? 1 : 50);
        Source.REQUESTS.clear();

        SqlTemplate write = Millrace.sql(conf, "select 1 as n").output(clone);
        (replaces ? write.mode(OutputMode.OVERWRITE).replaceWhere("n = 1") : write.mode(OutputMode.APPEND)).run();

        assertThat(Source.REQUESTS).isNotEmpty().allMatch(systems -> systems.contains("source://far/"));
    }

    /** A table whose log names so many copies of the original's one file, on the other cluster. */
    private static Path cloneOf(File original, int files) throws IOException {
        String firstCommit = "_delta_log/" + "0".repeat(20) + ".json";
        String name = original.list((parent, child) -> child.startsWith("part-"))[0];
        List<String> log = new ArrayList<>();
        for (String action : Files.readAllLines(new File(original, firstCommit).toPath())) {
            for (int copy = 0; copy < (action.contains(name) ? files : 1); copy++) {
                log.add(action.replace(name, "source://far" + original + "/" + copy + name));
            }
        }
        for (int copy = 0; copy < files; copy++) {
            Files.copy(new File(original, name).toPath(), new File(original, copy + name).toPath());
        }
        File clone = new File(original.getParent(), "clone");
        Files.createDirectories(new File(clone, "_delta_log").toPath());
        Files.write(new File(clone, firstCommit).toPath(), log);
        return new Path(clone.toString());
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
