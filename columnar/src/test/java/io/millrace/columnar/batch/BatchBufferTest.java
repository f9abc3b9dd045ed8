package io.millrace.columnar.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BatchBufferTest {
    @Property(tries = 200, seed = "1")
    void drainsItsRowsInOrder(@ForAll long seed) {
        Random random = new Random(seed);
        List<DataType> types = RandomColumns.types(random);
        BatchBuffer buffer = new BatchBuffer(types);
        List<List<Object>> expected = new ArrayList<>();
        for (int batches = random.nextInt(5); batches > 0; batches--) {
            Batch batch = RandomColumns.batch(random, types, 1 + random.nextInt(50), 100);
            buffer.add(batch);
            expected.addAll(Values.rows(types, batch));
        }

        assertThat(Values.rows(types, buffer.drain(column -> column))).isEqualTo(expected);
        assertThat(buffer.retainedBytes()).isZero();
    }

    @Test
    void doesNotExpandLongDictionaryEntriesBesidePlainValues() {
        String large = "x".repeat(100_000);
        BytesColumn dictionary = (BytesColumn) Values.column(DataType.STRING, List.of(large));
        BatchBuffer buffer = new BatchBuffer(List.of(DataType.STRING));
        for (int batch = 0; batch < 10; batch++) {
            buffer.add(new Batch(1000, List.of(new DictionaryColumn(1000, new int[1000], dictionary, null))));
        }
        buffer.add(new Batch(1, List.of(Values.column(DataType.STRING, List.of("plain")))));
        assertThat(buffer.retainedBytes()).isBetween(140_000L, 150_000L);

        Column column = buffer.drain(same -> same).column(0);

        assertThat(column.retainedBytes()).isLessThan(150_000);
        assertThat(Values.get(DataType.STRING, column, 9_999)).isEqualTo(large);
        assertThat(Values.get(DataType.STRING, column, 10_000)).isEqualTo("plain");
    }

    @Test
    void countsASharedDictionaryOnceInsideAStructToo() {
        BytesColumn dictionary = (BytesColumn) Values.column(DataType.STRING, List.of("x".repeat(100_000)));
        BatchBuffer buffer = new BatchBuffer(
                List.of(Schema.of(new Field("text", DataType.STRING)).asStruct()));
        for (int batch = 0; batch < 10; batch++) {
            Column text = new DictionaryColumn(1, new int[1], dictionary, null);
            buffer.add(new Batch(1, List.of(new NestedColumn(1, new int[] {0, 1}, List.of(text), null))));
        }
        assertThat(buffer.retainedBytes()).isBetween(100_000L, 110_000L);
    }
}
