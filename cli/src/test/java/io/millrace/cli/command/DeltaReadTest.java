package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

class DeltaReadTest extends DeltaFixture {
    @Test
    void travelsByVersionAndByTime() throws IOException {
        write("n;1");
        append("n;2");
        append("n;3");
        age(commit(0), 30);
        age(commit(1), 20);
        age(commit(2), 10);
        assertThat(rows("--version", "1")).containsExactly("1", "2");
        assertThat(rows("--timestamp", daysAgo(25))).containsExactly("1");
        assertThat(rows("--timestamp", daysAgo(5))).hasSize(3);
        Path catalog =
                Files.writeString(sources.resolve("c.yaml"), "tables: {first: {path: '" + table + "', version: 0}}");
        assertThat(rowsOf("first", "--catalog", catalog.toString())).containsExactly("1");

        assertFails(2, "INVALID_OPTION", "from 0 to 2", "convert", table, "--version", "3");
        assertFails(2, "INVALID_OPTION", "earliest is 0", "convert", table, "--timestamp", daysAgo(31));
        assertFails(2, "INVALID_OPTION", "yet to come", "convert", table, "--timestamp", daysAgo(-1));
        assertFails(2, "INVALID_OPTION", "does not apply", "convert", ORDERS, "--version", "0");
    }

    private static String daysAgo(int days) {
        return Instant.now().minus(Duration.ofDays(days)).toString();
    }

    @Test
    void opensNoFileThatTheLogRulesOut() throws IOException {
        write("n,s;1,a;2,b");
        append("n,s;8,x;9,");
        Files.delete(dataFiles().get(0));
        assertThat(rows("--where", "n > 2")).containsExactly("8,x", "9,");
        assertThat(rows("--where", "s is null or s > 'c'")).hasSize(2);
        assertFails(3, "CORRUPT_FILE", "which is gone", "convert", table, "--where", "n >= 2");
    }

    @Test
    void allowsForBoundsThatOtherWritersCutOrRound() throws IOException {
        write(
                "s,t,d,m;abcdef,2024-01-01 10:00:00.000999,NaN,12345678901234567.89",
                "--schema",
                "s string, t timestamp, d double, m decimal(20,2)");
        ObjectNode add = (ObjectNode) actions(0, "add").get(0);
        String bounds = "{\"s\":\"abc\",\"t\":\"2024-01-01T11:00:00.000+01:00\",\"d\":1.0,\"m\":1.2345678901234568E16}";
        add.put("stats", "{\"numRecords\":1,\"minValues\":" + bounds + ",\"maxValues\":" + bounds + "}");
        commitByHand("{'add':" + add + "}");
        assertThat(
                        rows(
                                "--where",
                                "s = 'abcdef' and t > timestamp '2024-01-01 10:00:00.000998' and d > 5 and m < 12345678901234567.9"))
                .hasSize(1);
        succeed("convert", table, "--where", "t > timestamp '2024-01-01 10:00:01'", "--explain");
        assertThat(out.toString(UTF_8)).contains("0 of 1 files by the log");
    }

    @Test
    void dropsDeletedRowsAtEverySplitSizeAndOptimizeKeepsThemOut() throws IOException {
        succeed("convert", ORDERS, "--format", "delta", "-o", table);
        Roaring64NavigableMap positions = new Roaring64NavigableMap();
        positions.addRange(4000, 9000);
        LongStream.range(0, 20_000).filter(row -> row % 7 == 0).forEach(positions::addLong);
        Path vector = deleteRows(positions);
        List<String> expected =
                rowsOf(ORDERS, "--where", "(order_id - 1) % 7 <> 0 and order_id not between 4001 and 9000");

        assertThat(rows("--split-size", "30k")).isEqualTo(expected);
        succeed("aggregate", table, "--agg", "count(*) as n");
        assertThat(out.toString(UTF_8)).isEqualTo("n\n" + expected.size() + "\n");
        succeed("optimize", table);
        assertThat(actions(2, "remove").get(0).has("deletionVector")).isTrue();
        assertThat(rows()).isEqualTo(expected);

        byte[] bytes = Files.readAllBytes(vector);
        bytes[bytes.length / 2] ^= 1;
        Files.write(vector, bytes);
        assertFails(3, "CORRUPT_FILE", "checksum", "convert", table, "--version", "1");
    }

    private Path deleteRows(Roaring64NavigableMap positions) throws IOException {
        ByteArrayOutputStream bitmap = new ByteArrayOutputStream();
        DataOutputStream data = new DataOutputStream(bitmap);
        data.writeInt(Integer.reverseBytes(1681511377));
        positions.serializePortable(data);
        CRC32 checksum = new CRC32();
        checksum.update(bitmap.toByteArray());
        Path file = Files.write(
                sources.resolve("vector.bin"),
                ByteBuffer.allocate(bitmap.size() + 9)
                        .put((byte) 1)
                        .putInt(bitmap.size())
                        .put(bitmap.toByteArray())
                        .putInt((int) checksum.getValue())
                        .array());
        ObjectNode add = (ObjectNode) actions(0, "add").get(0);
        add.putObject("deletionVector")
                .put("storageType", "p")
                .put("pathOrInlineDv", file.toUri().toString())
                .put("offset", 1)
                .put("sizeInBytes", bitmap.size())
                .put("cardinality", positions.getLongCardinality());
        commitByHand(
                protocol("'deletionVectors'", "'deletionVectors'"),
                "{'remove':{'path':" + add.get("path") + ",'dataChange':true}}",
                "{'add':" + add + "}");
        return file;
    }

    private static String protocol(String readerFeatures, String writerFeatures) {
        return "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':[" + readerFeatures
                + "],'writerFeatures':[" + writerFeatures + "]}}";
    }

    @Test
    void refusesFeaturesByName() throws IOException {
        write("n;1");
        commitByHand(protocol("", "'timeCrystals'"));
        assertThat(rows()).containsExactly("1");
        assertFails(3, "UNSUPPORTED_FILE", "timeCrystals", writing("n;2", "--mode", "append"));
        assertFails(3, "UNSUPPORTED_FILE", "timeCrystals", "optimize", table);
        assertFails(3, "UNSUPPORTED_FILE", "timeCrystals", "vacuum", table);
        for (String feature : List.of("timeCrystals", "variantType", "catalogManaged")) {
            commitByHand(protocol("'" + feature + "'", "'" + feature + "','inCommitTimestamp'"));
            assertFails(3, "UNSUPPORTED_FILE", feature, "convert", table);
        }
        commitByHand("{'protocol':{'minReaderVersion':4,'minWriterVersion':7}}");
        assertFails(3, "UNSUPPORTED_FILE", "minReaderVersion 4", "convert", table);
    }

    @Test
    void neverReadsItsFilesAsPlainParquet() {
        write("k,n;a,1", "--partition-by", "k");
        assertFails(3, "UNSUPPORTED_FILE", "Delta", "convert", table, "--input-format", "parquet");
        assertFails(3, "UNSUPPORTED_FILE", "Delta", "convert", table + "/k=a");
        assertFails(3, "UNSUPPORTED_FILE", "Delta", "convert", table, ORDERS);
        assertFails(3, "UNSUPPORTED_FILE", "Delta", "convert", folder.toString());
    }

    @Test
    void reportsADamagedLog() throws IOException {
        write("n;1");
        append("n;2");
        append("n;3");
        String whole = Files.readString(commit(1));
        Files.writeString(commit(1), whole.substring(0, whole.length() - 20));
        assertFails(3, "CORRUPT_FILE", "log of the Delta table", "convert", table);
        Files.delete(commit(1));
        assertFails(3, "CORRUPT_FILE", "log of the Delta table", "convert", table);
    }
}
