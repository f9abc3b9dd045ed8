package io.millrace.jobs.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.junit.jupiter.api.Test;

class ConverterTest {
    @Test
    void calciteCanPrintAPlanForItsDebugLog() {
        QueryPlanner.warmUp();
        CatalogTable table = new CatalogTable("t", FakeTable.of("t", "k int"));
        SqlNode query = SqlNodes.select(SqlNodeList.of(SqlIdentifier.STAR), table.rows(), null);
        RelNode converted = Converter.convert(query, List.of(table), new Fragments());
        assertThat(RelOptUtil.toString(converted)).contains("LogicalTableScan");
    }
}
