package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;

class CacheCommandTest extends CliFixture {
    private static final String REMOTE = "-Dfs.far.impl=" + FarFileSystem.class.getName();

    /** Local files under another scheme. */
    public static final class FarFileSystem extends RawLocalFileSystem {
        @Override
        public URI getUri() {
            return URI.create("far:///");
        }
    }

    @Test
    void warmsServesAndClears() throws IOException {
        Path table = Files.copy(Path.of(ORDERS), folder.resolve("t.parquet"));
        table.toFile().setLastModified(1_000_000);
        String profile = profile("cache: {dir: " + folder.resolve("cache") + ", size: 10m}");
        String[] query = {
            "aggregate", "far://" + table, "--agg", "sum(amount)", "--profile", profile, "--report", report, REMOTE
        };
        succeed("aggregate", ORDERS, "--agg", "sum(amount)");
        String expected = out.toString(UTF_8);

        succeed("cache", "warm", "far://" + table, "--profile", profile, REMOTE);
        assertThat(err.toString(UTF_8)).contains("Fetched");
        succeed("cache", "status", "--profile", profile);
        assertThat(out.toString(UTF_8)).contains("from 1 file");
        succeed(query);
        assertThat(out.toString(UTF_8)).isEqualTo(expected);
        assertThat(counter("CACHE_HIT_BYTES")).isPositive();
        assertThat(counter("CACHE_MISS_BYTES")).isZero();

        succeed("cache", "clear", "--profile", profile);
        succeed(query);
        assertThat(out.toString(UTF_8)).isEqualTo(expected);
        assertThat(counter("CACHE_MISS_BYTES")).isPositive();
    }

    @Test
    void leavesLocalFilesAlone() throws IOException {
        succeed(
                "cache",
                "warm",
                ORDERS,
                "--profile",
                profile("cache: {dir: " + folder.resolve("cache") + ", size: 10m}"));
        assertThat(err.toString(UTF_8)).contains("Nothing was cached");
        assertThat(folder.resolve("cache")).doesNotExist();
    }

    @Test
    void asksForBothFolderAndSize() throws IOException {
        assertFails(2, "INVALID_OPTION", "No cache is named", "cache", "status");
        assertFails(2, "INVALID_PROFILE", "line 1", "profile", "check", profile("cache: {size: 10m}"));
    }

    private String profile(String yaml) throws IOException {
        return Files.writeString(folder.resolve("cached.yaml"), yaml).toString();
    }

    private long counter(String name) throws IOException {
        return report().at("/stages/0/counters/" + name).asLong();
    }
}
