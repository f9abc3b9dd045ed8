package io.millrace.benchmarks.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JoinBalanceTest {
    @TempDir
    Path folder;

    @Test
    void weighsTheReducersOfTheBusiestStage() throws IOException {
        JoinBalance balance = read("""
                {"decisions": [{"setting": "join.strategy", "value": "skew"},
                               {"setting": "join.hot-keys", "value": "12 split over 16 reducers"}],
                 "stages": [{"tasks": [{"type": "reduce", "rows_in": 1, "rows_out": 1}]},
                            {"tasks": [{"type": "map", "rows_in": 900, "rows_out": 900},
                                       {"type": "reduce", "rows_in": 100, "rows_out": 50},
                                       {"type": "reduce", "rows_in": 30, "rows_out": 20}]}]}""");
        assertThat(balance.strategy()).isEqualTo("skew");
        assertThat(balance.splitKeys()).isEqualTo(12);
        assertThat(balance.maxOverMean()).isEqualTo(1.5);
    }

    @Test
    void aBroadcastJoinHasNoLoads() throws IOException {
        JoinBalance balance = read("""
                {"decisions": [{"setting": "join.strategy", "value": "broadcast"}],
                 "stages": [{"tasks": [{"type": "map", "rows_in": 9, "rows_out": 9}]}]}""");
        assertThat(balance.splitKeys()).isZero();
        assertThat(balance.maxOverMean()).isNaN();
    }

    private JoinBalance read(String json) throws IOException {
        return JoinBalance.read(Files.writeString(folder.resolve("report.json"), json));
    }
}
