package io.millrace.benchmarks.served;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;

class ArrowHashesTest {
    private static final List<String> NAMES = List.of("number", "day", "amount", "text");
    private static final List<List<Object>> ROWS = List.of(
            List.of(-7, LocalDate.of(1969, 12, 31), new BigDecimal("-1.50"), "Київ"),
            Arrays.asList(null, null, null, null),
            List.of(0, LocalDate.of(2024, 2, 29), new BigDecimal("9223372036854775800.00"), ""),
            List.of(10, LocalDate.EPOCH, new BigDecimal("92233720368547758.00"), "a"),
            List.of(11, LocalDate.EPOCH, new BigDecimal("-123456789012345678901234.56"), "bc"));

    @Test
    void aBatchHasTheChecksumOfItsValues() {
        RowChecksum ofValues = new RowChecksum(List.of("day"));
        RowChecksum ofBatch = new RowChecksum(List.of("day"));
        ROWS.forEach(row -> ofValues.add(NAMES, column -> RowChecksum.hash(row.get(column))));
        try (BufferAllocator allocator = new RootAllocator();
                VectorSchemaRoot batch = batch(allocator)) {
            ArrowHashes.add(batch, ofBatch);
        }

        assertThat(ofBatch.value()).isEqualTo(ofValues.value());
    }

    private static VectorSchemaRoot batch(BufferAllocator allocator) {
        IntVector numbers = new IntVector("number", allocator);
        DateDayVector days = new DateDayVector("day", allocator);
        DecimalVector amounts = new DecimalVector("amount", allocator, 38, 2);
        VarCharVector texts = new VarCharVector("text", allocator);
        for (int row = 0; row < ROWS.size(); row++) {
            List<Object> values = ROWS.get(row);
            if (values.get(0) != null) {
                numbers.setSafe(row, (int) values.get(0));
                days.setSafe(row, (int) ((LocalDate) values.get(1)).toEpochDay());
                amounts.setSafe(row, (BigDecimal) values.get(2));
                texts.setSafe(row, ((String) values.get(3)).getBytes(UTF_8));
            }
        }
        VectorSchemaRoot batch = VectorSchemaRoot.of(numbers, days, amounts, texts);
        batch.setRowCount(ROWS.size());
        return batch;
    }
}
