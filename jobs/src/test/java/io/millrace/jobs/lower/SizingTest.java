package io.millrace.jobs.lower;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.ByteSize;
import io.millrace.jobs.JoinStrategy;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizingTest {
    @ParameterizedTest
    @CsvSource({"0, 1", "1500, 1500", "8000, 4000", "32000, 8000", "1000000, 10000"})
    void beyondTwoThousandReducersGrowWithTheSquareRootOfTheData(long gibibytes, long reducers) {
        assertThat(reducers(gibibytes, Machines.MANY_CONTAINERS)).isEqualTo(reducers);
    }

    @ParameterizedTest
    @CsvSource({"2, 1, 2", "5, 7, 5", "10, 7, 7", "20, 3, 5", "28, 7, 7", "400, 7, 100", "1000000, 7, 10000"})
    void aSmallClusterGetsOneWaveOfReducersOfUpToFourTimesTheSize(long gibibytes, int containers, long reducers) {
        assertThat(reducers(gibibytes, containers)).isEqualTo(reducers);
    }

    private static long reducers(long gibibytes, int containers) {
        Sizing sizing = new Sizing(
                new Machines(false, 0, ByteSize.GIB, ByteSize.GIB, type -> containers),
                new Overrides(JoinStrategy.AUTO, OptionalInt.empty(), OptionalLong.empty()),
                new Configuration(false),
                Precedents.none());
        return sizing.reducers((double) gibibytes * ByteSize.GIB).value();
    }
}
