package io.millrace.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeltaWriteTest extends DeltaFixture {
    @Test
    void appendsAndOverwrites() throws IOException {
        write("n,s;1,a");
        assertFails(2, "OUTPUT_EXISTS", "--mode append", writing("n,s;2,b"));
        succeed("convert", csv("S,n;b,2"), "-o", table, "--mode", "append");
        assertThat(rows()).containsExactly("1,a", "2,b");
        assertThat(actions(1, "add").get(0).get("stats").asText())
                .isEqualTo(
                        "{'numRecords':1,'minValues':{'n':2,'s':'b'},'maxValues':{'n':2,'s':'b'},'nullCount':{'n':0,'s':0}}"
                                .replace('\'', '"'));

        assertFails(2, "UNSAFE_OUTPUT", "--allow-empty", writing("n,s;3,c", "--mode", "overwrite", "--where", "n < 0"));
        write("other;x", "--mode", "overwrite");
        assertThat(rows()).containsExactly("x");
        assertThat(rows("--version", "1")).hasSize(2);
    }

    @Test
    void replacesOnlyThePartitionsWritten() throws IOException {
        write("k,n;a/b%20 é,1;,2;c,3", "--partition-by", "k");
        append("k,n;c,4");
        assertFails(2, "UNSAFE_OUTPUT", "--replace-all", writing("k,n;c,5", "--mode", "overwrite"));
        assertFails(
                2, "UNSAFE_OUTPUT", "partitioned by k", writing("k,n;c,5", "--mode", "append", "--partition-by", "n"));
        write("k,n;c,5;,6", "--mode", "overwrite", "--partition-by", "k", "--report", report);
        assertThat(rows()).containsExactly(",6", "a/b%20 é,1", "c,5");
        assertThat(report().get("partitions_written"))
                .extracting(JsonNode::asText)
                .containsExactly("k=__HIVE_DEFAULT_PARTITION__", "k=c");
        write("k,n;d,7", "--mode", "overwrite", "--replace-all");
        assertThat(rows("--where", "k = 'd'")).isEqualTo(rows()).containsExactly("d,7");
    }

    @Test
    void replacesTheRowsOfACondition() throws IOException {
        write("k,n;a,1;a,5;a,;b,6;c,1", "--partition-by", "k");
        assertFails(3, "INVALID_ARGUMENT", "1 row", writing("k,n;a,9;a,2", "--replace-where", "n >= 5"));
        assertFails(3, "INVALID_ARGUMENT", "k=b", writing("k,n;b,9", "--replace-where", "k = 'a'"));
        assertFails(2, "UNKNOWN_COLUMN", "--replace-where", writing("k,n;b,9", "--replace-where", "x = 1"));
        write("k,n;d,9", "--replace-where", "n >= 5", "--mode", "overwrite");
        assertThat(rows()).containsExactly("a,", "a,1", "c,1", "d,9");
        assertThat(actions(1, "remove")).hasSize(2);
        write("k,n;a,0", "--replace-where", "k < 'd'");
        assertThat(rows()).containsExactly("a,0", "d,9");
    }

    @Test
    void keepsTheTablesTypesAndAddsColumnsOnlyWhenAsked() throws IOException {
        write("n,s;1,a", "--schema", "n int, s string");
        assertFails(3, "SCHEMA_MISMATCH", "--merge-schema", writing("n,x;2,b", "--mode", "append"));
        assertFails(3, "SCHEMA_MISMATCH", "\"n\" is string", writing("n,s;z,b", "--mode", "append", "--merge-schema"));
        assertThat(run(writing("n,s;5000000000,b", "--mode", "append"))).isEqualTo(3);
        append("n,x;2,b", "--merge-schema");
        assertThat(rows()).containsExactly("1,a,", "2,,b");

        editCommit(1, "\\\"integer\\\",\\\"nullable\\\":true", "\\\"integer\\\",\\\"nullable\\\":false");
        assertFails(3, "INVALID_ARGUMENT", "NOT NULL", writing("n,s,x;3,c,d;,c,d", "--mode", "append"));
    }

    @Test
    void mapsColumnsWhoseNamesNeedIt() throws IOException {
        write("first name,the key;Ann,1", "--partition-by", "the key");
        append("first name,the key,(age);Bo,2,30", "--merge-schema");
        assertThat(actions(0, "metaData")
                        .get(0)
                        .get("configuration")
                        .get("delta.columnMapping.mode")
                        .asText())
                .isEqualTo("name");
        assertThat(rows()).containsExactly("Ann,1,", "Bo,2,30");
    }

    @Test
    void refusesRulesThatItCannotKeep() throws IOException {
        write("n;1");
        editCommit(0, "\"minWriterVersion\":2", "\"minWriterVersion\":3");
        editCommit(0, "\"configuration\":{}", "\"configuration\":{\"delta.appendOnly\":\"true\"}");
        assertFails(2, "UNSAFE_OUTPUT", "appendOnly", writing("n;2", "--mode", "overwrite"));
        editCommit(0, "\"delta.appendOnly\":\"true\"", "\"delta.constraints.small\":\"n < 2\"");
        assertFails(3, "UNSUPPORTED_FILE", "checkConstraints", writing("n;2", "--mode", "append"));
    }

    @Test
    void leavesOtherFoldersAloneAndNothingBehind() throws IOException {
        assertFails(3, "DIVIDE_BY_ZERO", "", writing("n;0", "--select", "1 / n as x"));
        Files.writeString(Files.createDirectory(Path.of(table)).resolve("mine.parquet"), "x");
        assertFails(2, "UNSAFE_OUTPUT", "no Delta table", writing("n;1", "--mode", "overwrite"));
    }

    @Test
    void commitsARunIdOnceEvenAcrossACheckpoint() throws IOException {
        String[] command = writing("n;0", "--mode", "append", "--run-id", "monday");
        succeed(command);
        editCommit(0, "\"configuration\":{}", "\"configuration\":{\"delta.checkpointInterval\":\"2\"}");
        append("n;1");
        append("n;2");
        assertThat(commit(2).resolveSibling("%020d.checkpoint.parquet".formatted(2)))
                .exists();
        Files.delete(commit(0));
        Files.delete(commit(1));
        succeed(command);
        assertThat(rows()).containsExactly("0", "1", "2");
        assertFails(2, "RUN_ID_REUSED", "monday", writing("n;5", "--mode", "append", "--run-id", "monday"));
    }

    @Test
    void compactsAPartitionThatHasCollectedSmallFiles() throws IOException {
        succeed("convert", ORDERS, "--format", "delta", "-o", table, "--split-size", "1700");
        assertThat(actions(0, "add")).hasSizeGreaterThan(50);
        succeed("convert", ORDERS, "-o", table, "--mode", "append", "--output-option", "auto-compact=false");
        assertThat(latest()).isEqualTo(1);
        succeed("convert", ORDERS, "-o", table, "--mode", "append");
        assertThat(actions(3, "add"))
                .singleElement()
                .matches(add -> !add.get("dataChange").asBoolean());
        assertThat(rows())
                .isEqualTo(rowsOf(ORDERS).stream()
                        .flatMap(row -> Stream.of(row, row, row))
                        .toList());
    }
}
