package io.millrace.benchmarks.served;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RowChecksumTest {
    private static final List<Object> FIRST = List.of(1, "a");
    private static final List<Object> SECOND = List.of(2, "b");

    @Test
    void theOrderOfRowsCountsOnlyInASortedResult() {
        assertThat(of(List.of(), List.of(FIRST, SECOND))).isEqualTo(of(List.of(), List.of(SECOND, FIRST)));
        assertThat(of(List.of("k"), List.of(FIRST, SECOND))).isNotEqualTo(of(List.of("k"), List.of(SECOND, FIRST)));
    }

    @Test
    void valuesInOtherRowsMakeAnotherResult() {
        assertThat(of(List.of(), List.of(FIRST, SECOND)))
                .isNotEqualTo(of(List.of(), List.of(List.of(1, "b"), List.of(2, "a"))));
    }

    @Test
    void aValueIsTheSameInEitherClientsTypes() {
        assertThat(RowChecksum.hash(Map.of("day", 3, "price", 1.5)))
                .isEqualTo(RowChecksum.hash(List.of(LocalDate.ofEpochDay(3), new BigDecimal("1.50"))))
                .isNotEqualTo(RowChecksum.hash(List.of(LocalDate.ofEpochDay(3), new BigDecimal("1.51"))));
    }

    private static long of(List<String> order, List<List<Object>> rows) {
        RowChecksum checksum = new RowChecksum(order);
        rows.forEach(row -> checksum.add(List.of("k", "v"), column -> RowChecksum.hash(row.get(column))));
        return checksum.value();
    }
}
