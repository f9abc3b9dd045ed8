package io.millrace.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SpeculativeCopyTest {
    private static final String WHY = "attempt 0 was 9.5 times slower than its peers in the map phase, on a.b:8041";

    @Test
    void aWinnerSavesWhatTheOriginalStillHadBeforeIt() {
        String note = new CopyNote(1, WHY, false, 300_000).line() + "\nSpeculation: attempt_1 succeeded first!";

        assertThat(SpeculativeCopy.among(List.of(
                        attempt(1, RunRecord.Status.SUCCEEDED, true, null),
                        attempt(0, RunRecord.Status.KILLED, false, note))))
                .containsExactly(
                        new SpeculativeCopy(RunRecord.Phase.MAP, 7, 1, WHY, SpeculativeCopy.Winner.COPY, 260_000, 0));
    }

    @Test
    void theCopyOfAStallSavesTheWaitForTheTimeout() {
        for (long timeout : new long[] {600_000, 0}) {
            assertThat(SpeculativeCopy.among(List.of(
                            attempt(0, RunRecord.Status.KILLED, false, new CopyNote(1, WHY, true, timeout).line()),
                            attempt(1, RunRecord.Status.SUCCEEDED, true, null))))
                    .containsExactly(new SpeculativeCopy(
                            RunRecord.Phase.MAP,
                            7,
                            1,
                            WHY,
                            SpeculativeCopy.Winner.COPY,
                            timeout == 0 ? 0 : 590_000,
                            0));
        }
    }

    @Test
    void aLoserWastesItsTimeWhoeverStartedIt() {
        assertThat(SpeculativeCopy.among(List.of(
                        attempt(0, RunRecord.Status.SUCCEEDED, false, null),
                        attempt(1, RunRecord.Status.KILLED, true, "Speculation: attempt_0 succeeded first!"))))
                .singleElement()
                .returns(SpeculativeCopy.Winner.OTHER, SpeculativeCopy::winner)
                .returns(30_000L, SpeculativeCopy::wastedMillis);
    }

    @Test
    void aRetryIsNoCopy() {
        assertThat(SpeculativeCopy.among(List.of(
                        attempt(0, RunRecord.Status.FAILED, false, "Error"),
                        attempt(1, RunRecord.Status.SUCCEEDED, false, null))))
                .isEmpty();
    }

    private static Attempt attempt(int number, RunRecord.Status status, boolean copy, String note) {
        return new Attempt(RunRecord.Phase.MAP, 7, number, status, copy, "a.b", 10_000, 0, 0, 40_000, Map.of(), note);
    }
}
