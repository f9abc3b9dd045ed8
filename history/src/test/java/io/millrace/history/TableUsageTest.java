package io.millrace.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.PlanFacts;
import io.millrace.core.PlanFacts.ColumnUse;
import io.millrace.core.PlanFacts.Role;
import io.millrace.core.PlanFacts.TableUse;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableUsageTest {
    private static final ColumnUse DAY = new ColumnUse("day", "date", Role.RANGE);
    private static final ColumnUse CUSTOMER = new ColumnUse("customer", "bigint", Role.EQUALITY);

    @Test
    void fewValuesMakePartitionsAndManyMakeAZOrder() {
        TableUsage usage = usage(
                scan(1, List.of(), CUSTOMER, new ColumnUse("customer", "bigint", Role.JOIN)),
                scan(100_000, List.of(), DAY, new ColumnUse("DAY", "date", Role.EQUALITY)),
                scan(500_000, List.of(), new ColumnUse("note", "string", Role.OTHER_FILTER)));

        assertThat(usage.bytesWasted()).isEqualTo(1000 + 900 + 500);
        assertThat(usage.columns())
                .extracting(column -> column.name() + " " + column.filters() + " " + column.scans(Role.JOIN))
                .containsExactly("customer 1 1", "day 1 0", "note 1 0");
        assertThat(usage.suggestedPartition()).contains("day");
        assertThat(usage.suggestedZOrder()).containsExactly("customer");
    }

    @Test
    void aPartitionedTableIsOfferedOnlyAZOrderOfOtherColumns() {
        TableUsage usage = usage(scan(100_000, List.of("day"), DAY, CUSTOMER), scan(100_000, List.of(), DAY));

        assertThat(usage.suggestedPartition()).isEmpty();
        assertThat(usage.suggestedZOrder()).containsExactly("customer");
    }

    @Test
    void filtersThatKeepNearlyAllSuggestNothing() {
        TableUsage usage = usage(scan(950_000, List.of(), DAY, CUSTOMER));

        assertThat(usage.suggestedPartition()).isEmpty();
        assertThat(usage.suggestedZOrder()).isEmpty();
    }

    private static TableUse scan(long rowsKept, List<String> partitions, ColumnUse... columns) {
        return new TableUse("/orders", 1000, 1_000_000, rowsKept, partitions, List.of(columns));
    }

    private static TableUsage usage(TableUse... scans) {
        return TableUsage.of(List.of(new PlanFacts("", List.of(scans), List.of())))
                .get(0);
    }
}
