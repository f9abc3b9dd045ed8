package io.millrace.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.ByteSize;
import io.millrace.formats.FileFormat;
import io.millrace.formats.delta.VacuumResult;
import io.millrace.formats.output.OutputMode;
import io.millrace.jobs.ConvertTemplate;
import io.millrace.jobs.Millrace;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each engine reads what the other wrote, and goes on writing to it. */
class DeltaInteropIT {
    private static final SparkSession SPARK = DeltaSpark.session(1);

    /** Every type, with nulls, NaN, long strings and times finer than statistics keep. */
    private static final String EVERY_TYPE = """
            select id, cast(id % 100 as tinyint) tiny, cast(id as smallint) small, id % 2 = 0 flag,
              cast(id / 10 as float) single, if(id = 7, double('NaN'), id / 3d) real,
              cast(id / 8 as decimal(9,3)) money, cast(id as decimal(38,10)) * 1 + 12345678901234567890.5 wide,
              if(id % 9 = 0, null, concat(repeat('é', 70), lpad(id, 4, '0'))) text, cast(string(id) as binary) bytes,
              date_add(date '2024-01-01', int(id)) day, timestamp_micros(1700000000000000 + id * 1001) instant,
              cast(timestamp_micros(id * 1001) as timestamp_ntz) wall,
              array(id, null) list, map('k', id) pairs, named_struct('x', id, 'y', array(string(id))) nested,
              element_at(array('a b/c%=é', null), int(id % 2) + 1) tag, timestamp_seconds(id div 200 * 86400) since
            from range(400)
            """;

    @TempDir
    java.nio.file.Path folder;

    private final Configuration conf = new Configuration();
    private int outputs;
    private String table;

    @BeforeEach
    void nameTable() {
        table = folder.resolve("a table").toString();
    }

    @Test
    void sparkReadsWhatWeWroteOptimizedAndVacuumed() {
        String source = folder.resolve("source").toString();
        SPARK.sql(EVERY_TYPE).write().parquet(source);
        ours(source)
                .where("id < 300")
                .format(FileFormat.DELTA)
                .partitionBy(List.of("tag", "since"))
                .run();
        for (int version = 1; version <= 8; version++) {
            ours(source)
                    .where("id >= 300 and id % 8 = " + (version - 1))
                    .mode(OutputMode.APPEND)
                    .run();
        }
        ours(source)
                .where("id between 100 and 120")
                .replaceWhere("id between 100 and 120")
                .run();
        Millrace.optimize(conf, table)
                .zOrder(List.of("day", "text"))
                .targetSize(4 * ByteSize.KIB)
                .run();
        vacuum();
        assertThat(folder.resolve("a table/_delta_log/00000000000000000010.checkpoint.parquet"))
                .exists();

        Dataset<Row> expected = SPARK.read().parquet(source);
        assertThat(theirs().schema().catalogString())
                .isEqualTo(expected.schema().catalogString());
        assertThat(rows(theirs())).isEqualTo(rows(expected));
        // Each holds only at the edge of some file's statistics, by which Spark skips.
        for (String condition : List.of(
                "instant >= timestamp_micros(1700000000399399) or wall <= timestamp_ntz '1970-01-01 00:00:00'",
                "real > 1000 or single = float(39.9) or text = concat(repeat('é', 70), '0001')",
                "wide < 12345678901234567891 or money >= 49.875 or (text is null and day = '2024-01-10')")) {
            assertThat(rows(theirs().where(condition)))
                    .as(condition)
                    .isNotEmpty()
                    .isEqualTo(rows(expected.where(condition)));
        }
        assertThat(sql("describe history %s limit 2").select("operation").collectAsList())
                .extracting(row -> row.getString(0))
                .containsExactly("OPTIMIZE", "WRITE");
    }

    @Test
    void weReadAndChangeWhatSparkWrote() {
        sql("create table %s using delta partitioned by (tag, since) tblproperties ('delta.columnMapping.mode' = 'id',"
                + " 'delta.enableDeletionVectors' = 'true', 'delta.enableTypeWidening' = 'true',"
                + " 'delta.checkpointPolicy' = 'v2', 'delta.checkpointInterval' = '3',"
                + " 'delta.enableInCommitTimestamps' = 'true') as " + EVERY_TYPE);
        sql("alter table %s rename column nested.x to z");
        sql("alter table %s alter column day type timestamp_ntz");
        sql("delete from %s where id % 5 = 1");
        List<String> afterDelete = rows(theirs());
        assertThat(rows(readByUs("true"))).hasSize(320).isEqualTo(afterDelete);
        String edges =
                "instant >= timestamp '2023-11-14 22:13:20.399399' or real > 1000 or day = timestamp_ntz '2024-01-03 00:00:00'";
        assertThat(rows(readByUs(edges))).hasSize(3).isEqualTo(rows(theirs().where(edges)));

        Millrace.optimize(conf, table).run();
        assertThat(rows(theirs()))
                .as("no deleted row returns, and none doubles")
                .isEqualTo(afterDelete);

        ours(table)
                .where("id = 0")
                .select("*, 'new' as added")
                .mode(OutputMode.APPEND)
                .mergeSchema(true)
                .run();
        Millrace.optimize(conf, table).zOrder(List.of("id")).run();
        assertThat(vacuum().files()).anyMatch(file -> file.getName().startsWith("deletion_vector"));
        assertThat(folder.resolve("a table/_delta_log/00000000000000000006.checkpoint.parquet"))
                .exists();
        assertThat(rows(theirs().where("added is null").drop("added"))).isEqualTo(afterDelete);
        assertThat(rows(theirs())).hasSize(321).isEqualTo(rows(readByUs("true")));
    }

    @Test
    void sparkAppendsToOurTableWithMappedNames() {
        String source = folder.resolve("source").toString();
        SPARK.sql("select 1 `the key`, 'a' `(value)`").write().parquet(source);
        ours(source).format(FileFormat.DELTA).run();
        sql("insert into %s values (2, 'b')");
        assertThat(rows(readByUs("true"))).hasSize(2).isEqualTo(rows(theirs()));
    }

    private ConvertTemplate ours(String source) {
        return Millrace.convert(conf, List.of(source)).output(new Path(table));
    }

    private VacuumResult vacuum() {
        VacuumResult result = Millrace.vacuum(conf, table)
                .retain(Duration.ZERO)
                .allowShortRetention(true)
                .run();
        assertThat(result.files()).isNotEmpty();
        return result;
    }

    private Dataset<Row> readByUs(String condition) {
        String output = folder.resolve("read-" + outputs++).toString();
        Millrace.convert(conf, List.of(table))
                .where(condition)
                .output(new Path(output))
                .run();
        return SPARK.read().parquet(output);
    }

    private Dataset<Row> theirs() {
        return SPARK.read().format("delta").load(table);
    }

    private Dataset<Row> sql(String statement) {
        return SPARK.sql(statement.replace("%s", "delta.`" + table + "`"));
    }

    /** JSON keeps only milliseconds, so the fine times are spelt beside it. */
    private static List<String> rows(Dataset<Row> rows) {
        boolean hasTimes = List.of(rows.columns()).contains("instant");
        return rows
                .selectExpr(hasTimes ? "concat(to_json(struct(*)), instant, wall)" : "to_json(struct(*))")
                .collectAsList()
                .stream()
                .map(row -> row.getString(0))
                .sorted()
                .toList();
    }
}
