package io.millrace.benchmarks.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.benchmarks.tpch.TpchScript;
import io.millrace.jobs.Millrace;
import io.millrace.jobs.SqlTemplate;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The columns of whole queries have the types that Spark gives them. */
@Tag("slow")
class SparkQueryTypesTest {
    private static final List<String> BEYOND_TPCH = List.of(
            "select grouping(n_name), grouping_id(n_name, n_regionkey), count(*) from nation group by cube(n_name, n_regionkey)",
            "select row_number() over w, rank() over w, dense_rank() over w, percent_rank() over w, cume_dist() over w,"
                    + " ntile(2) over w, lag(p_size, 1, 0) over w, first_value(p_name) over w, nth_value(p_size, 2) over w,"
                    + " sum(p_retailprice) over w, avg(p_retailprice) over w, avg(p_size) over w, count(*) over w"
                    + " from part window w as (order by p_partkey)",
            "select p_size, p_size, p_retailprice, null from part union select p_partkey, p_retailprice, 1e0, p_name from part",
            "select p_size from part intersect select 1.5 except select 2L",
            "select (select max(p_size) from part), exists (select 1 from part), 1 in (select p_size from part),"
                    + " (select p_retailprice from part limit 1) / 3",
            "select * from values (1, 1.5, 'a'), (2L, 100, null)",
            "select nvl2(p_name, 1, 2L), try_divide(p_retailprice, p_size), try_divide(p_size, 2), weekday(current_date),"
                    + " degrees(p_size), radians(p_retailprice), nanvl(1e0, p_size), zeroifnull(p_retailprice), nullifzero(p_size),"
                    + " isnull(p_size), date(now()), int('1'), len(p_name), date_part('year', current_timestamp) from part");

    @Test
    void typesAgree(@TempDir Path folder) throws IOException {
        SparkSession spark = LocalSpark.session().newSession();
        Map<String, String> paths = new HashMap<>();
        for (TpchTable<?> table : TpchTable.getTables()) {
            String columns = table.getColumns().stream()
                    .map(column -> "cast(null as %s) as %s"
                            .formatted(
                                    switch (column.getType().getBase()) {
                                        case IDENTIFIER -> "bigint";
                                        case DOUBLE -> "decimal(15,2)";
                                        case VARCHAR -> "string";
                                        default -> column.getType().getBase().name();
                                    },
                                    column.getColumnName()))
                    .collect(Collectors.joining(", "));
            String path = folder.resolve(table.getTableName()).toString();
            Millrace.sql(new Configuration(), "select " + columns)
                    .output(new org.apache.hadoop.fs.Path(path))
                    .run();
            spark.sql("select " + columns).createOrReplaceTempView(table.getTableName());
            paths.put(table.getTableName(), path);
        }
        List<String> queries = new ArrayList<>(BEYOND_TPCH);
        queries.addAll(SqlTemplate.split(TpchScript.of(
                IntStream.rangeClosed(1, TpchScript.QUERIES).boxed().toList(), BigDecimal.ONE)));
        for (String query : queries) {
            SqlTemplate ours = Millrace.sql(new Configuration(), query);
            paths.forEach(ours::table);
            assertThat(ours.schema().types().stream().map(SparkExpression::sqlName))
                    .as(query)
                    .containsExactlyElementsOf(
                            Stream.of(spark.sql(query).schema().fields())
                                    .map(field -> field.dataType().simpleString())
                                    .toList());
        }
    }
}
