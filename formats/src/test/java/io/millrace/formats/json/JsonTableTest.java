package io.millrace.formats.json;

import static io.millrace.formats.write.Rows.assertFails;
import static io.millrace.formats.write.Rows.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.FileTable;
import io.millrace.formats.ReadLog;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import io.millrace.formats.Table;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.write.BatchWriters;
import io.millrace.formats.write.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class JsonTableTest {
    private static final ReadOptions FROM_ALL = new ReadOptions(Map.of(), false, true, false);
    private static final ReadOptions SKIPPING = new ReadOptions(Map.of(), false, false, true);

    @TempDir
    Path folder;

    /** Backticks stand for quotes. */
    private Path file(String... lines) throws IOException {
        return Files.writeString(
                Files.createTempFile(folder, "", ".jsonl"),
                String.join("\n", lines).replace('`', '"'));
    }

    private static FileTable open(ReadOptions options, Path... files) throws IOException {
        return JsonTable.open(Rows.CONF, "input", Rows.statuses(files), options);
    }

    private FileTable open(String... lines) throws IOException {
        return open(ReadOptions.INFERRED, file(lines));
    }

    private static ReadOptions typed(String schema) {
        return SKIPPING.with(Map.of("schema", schema));
    }

    @Test
    void keysMayBeMissingAndInAnyOrderOrCase() throws IOException {
        Table table = open(
                "\uFEFF{`a`:1,`b`:`x`}\r",
                "",
                " \t",
                "  {`B`:`\\u00e9\\n😀`, `a`:2} ",
                "{}",
                "\uFEFF{`c`:true,`a`:null}");
        assertThat(table.schema()).hasToString("a bigint, b string, c boolean");
        assertThat(read(table)).containsExactly("1|x|∅", "2|é\n😀|∅", "∅|∅|∅", "∅|∅|true");
    }

    @Test
    void aKeyIsNotMistakenForTheOneThatCameThereBefore() throws IOException {
        Table table = open(
                "{`a`:1,`ab`:2,`é`:3}",
                "{`a`:4,`ab`:5,`é`:6}",
                "{`ab`:7,`a`:8}",
                "{`\\u0061b` : 9, `é`:10}",
                "{`ab`:11}",
                "{`ab`:12,`\\u00e9`:13,`a`:14}");
        assertThat(read(table)).containsExactly("1|2|3", "4|5|6", "8|7|∅", "∅|9|10", "∅|11|∅", "14|12|13");
        assertThat(read(open("{`\\ud800`:1}", "{`\\ud800`:2}"))).containsExactly("1", "2");
    }

    @Test
    void longLinesAreSampledFromAllOverTheInput() throws IOException {
        Path[] files = new Path[16];
        for (int i = 0; i < files.length; i++) {
            files[i] = file(("{`k" + i + "`:`" + "x".repeat(64_000) + "`}\n").repeat(16));
        }
        assertThat(open(ReadOptions.INFERRED, files).schema().names()).hasSize(files.length);
    }

    @Test
    void keysThatShareAnObjectStayApartThoughTheyDifferOnlyInCase() throws IOException {
        Table table = open("{`e`:1,`E`:2}", "{`E`:3}");
        assertThat(table.schema().names()).containsExactly("e", "E");
        assertThat(read(table)).containsExactly("1|2", "∅|3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "9223372036854775807 | -9223372036854775808 | bigint | 9223372036854775807 -9223372036854775808",
                "1234567890123456789012345 | 1 | decimal(38,0) | 1234567890123456789012345 1",
                "0.10 | 7 | decimal(18,2) | 0.10 7.00",
                "12345678901234567.891 | -0.5 | decimal(38,3) | 12345678901234567.891 -0.500",
                "0.30000000000000004 | 1 | double | 0.30000000000000004 1.0",
                "1.2345E3 | 0.99 | decimal(18,2) | 1234.50 0.99",
                "1e-20 | 2.5 | double | 1.0E-20 2.5",
                "NaN | `-Infinity` | double | NaN -Infinity",
                "1e3 | 9007199254740993 | decimal(38,0) | 1000 9007199254740993",
                "1e999 | 1 | string | 1e999 1",
                "1e99999999999 | 1.0 | string | 1e99999999999 1.0",
                "123456789012345678901234567890123456789 | 1 | string | 123456789012345678901234567890123456789 1",
                "`007` | `12` | string | 007 12",
                "1.50 | `n/a` | string | 1.50 n/a",
                "{`k`:[1,`}`]} | false | string | {\"k\":[1,\"}\"]} false",
                "{} | null | string | {} ∅",
                "`2024-02-29` | null | date | 2024-02-29 ∅",
                "`2023-02-29` | `2024-01-01` | string | 2023-02-29 2024-01-01",
                "`2024-01-01T02:00:00+02:00` | `2024-01-01 00:00:01.5Z` | timestamp | 2024-01-01T00:00 2024-01-01T00:00:01.500",
                "`2024-01-01T10:00:00` | `2024-01-02` | timestamp_ntz | 2024-01-01T10:00 2024-01-02T00:00",
                "`2024-01-01T10:00:00.123456789Z` | null | string | 2024-01-01T10:00:00.123456789Z ∅",
                "[1,null] | [] | list<element bigint> | [1, null] []",
                "{`a`:[{`b`:1},null]} | {`c`:`x`} | struct<a list<element struct<b bigint>>, c string> | [[[1], null], null] [null, x]"
            })
    void everyDigitSurvivesInference(String first, String second, String type, String values) throws IOException {
        Table table = open("{`v`:" + first + "}", "{`v`:" + second + "}");
        assertThat(table.schema()).hasToString("v " + type);
        assertThat(String.join(" ", read(table))).isEqualTo(values);
    }

    @Test
    void aSchemaSetsSomeTypesAndDropsNoKey() throws IOException {
        Path file = file("{`a`:1,`Zip`:7.50,`s`:{`x`:`3`,`y`:4}}");
        Table table = open(typed("new date, s struct<x:int>, zip string"), file);
        assertThat(table.schema()).hasToString("a bigint, zip string, s struct<x int>, new date");
        assertThat(read(table)).containsExactly("1|7.50|[3]|∅");
        assertThat(read(open(typed("zip double, s string, a int"), file)))
                .containsExactly("7.5|{\"x\":\"3\",\"y\":4}|1");
    }

    @Test
    void anObjectWithDataForKeysIsAMap() throws IOException {
        Table table = open(IntStream.range(0, 1500)
                .mapToObj(i -> "{`m`:{`user" + i + "`:" + i + "}}")
                .toArray(String[]::new));
        assertThat(table.schema()).hasToString("m map<key string, value bigint>");
        assertThat(read(table)).hasSize(1500).startsWith("{user0=0}").endsWith("{user1499=1499}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "`late`:1 | late | 1",
                "`n`:1.5 | n | 1.5",
                "`n`:99999999999999999999 | n | 99999999999999999999",
                "`price`:0.125 | price | 0.125",
                "`day`:`2024-01-01 noon` | day | noon",
                "`nothing`:5 | nothing | 5",
                "`s`:{`extra`:7} | s.extra | 7",
                "`empty`:{`k`:8} | empty | 8"
            })
    void whatTheSampleMissedIsAMisguessAndThenIsRead(String member, String key, String value) throws IOException {
        String usual = "{`n`:0,`price`:0.25,`day`:`2024-01-01`,`nothing`:null,`s`:{`a`:0},`empty`:{},`pad`:`"
                + "x".repeat(200) + "`}\n";
        Path file = file(usual.repeat(20_000) + "{" + member + "}");
        Table guessed = open(ReadOptions.INFERRED, file);
        assertFails(
                () -> read(guessed),
                ErrorCode.TYPE_MISGUESSED,
                file.getFileName().toString(),
                "byte " + usual.length() * 20_000,
                '"' + key + '"');
        List<String> rows = read(open(FROM_ALL, file));
        assertThat(rows).hasSize(20_001);
        assertThat(rows.get(20_000)).contains(value);
    }

    @Test
    void shapesFromSeveralThreadsMerge() throws IOException {
        String pad = ",`pad`:`" + "x".repeat(1 << 20) + "`}\n";
        Table table = open(
                FROM_ALL,
                file(("{`n`:1,`s`:{`a`:[1]}" + pad).repeat(9)),
                file(("{`N`:2.5,`s`:{`a`:[0.25],`b`:true}" + pad).repeat(9)));
        assertThat(table.schema())
                .hasToString("n decimal(18,1), s struct<a list<element decimal(18,2)>, b boolean>, pad string");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{`n`:5,`l`:[1,2 | not valid JSON",
                "{`n`: | not valid JSON",
                "{`n`:5,`s`:`cut | not valid JSON",
                "{n:5} | not valid JSON",
                "{`l`:[7],`n`:05} | not valid JSON",
                "{`n`:5}{`n`:6} | more follows",
                "{`n`:5}, | more follows",
                "12 | not a JSON object",
                "[INFO] started | not a JSON object",
                "{`n`:5,`n`:6} | \"n\" occurs twice",
                "{`s`:`\\ud800`} | surrogate",
                "{`l`:[1],`n`:`five`} | \"n\" holds \"five\"",
                "{`n`:5,`l`:[1,3000000000]} | \"l[]\" holds \"3000000000\"",
                "{`n`:{}} | \"n\" holds an object",
                "{`d`:0.125} | \"d\" holds 0.125",
                "{`day`:2024} | \"day\" holds 2024"
            })
    void aBadLineIsRejectedAloneAndLeavesNoTrace(String bad, String reason) throws IOException {
        Path file = file("{`n`:1,`l`:[1]}", bad, "{`n`:`2`,`l`:[2,2],`s`:`ok`}", bad);
        Table table = open(typed("n int, l array<int>, s string, d decimal(9,2), day date"), file);
        List<ReadLog.BadRecord> rejected = new ArrayList<>();
        List<Batch> batches = Rows.batches(Rows.scan(table), Long.MAX_VALUE, rejected::add);
        assertThat(Rows.spelled(table.schema(), batches)).containsExactly("1|[1]|∅|∅|∅", "2|[2, 2]|ok|∅|∅");
        assertThat(rejected).hasSize(2).allSatisfy(record -> {
            assertThat(record.text()).isEqualTo(bad.replace('`', '"'));
            assertThat(record.reason()).contains(reason).doesNotContain("`");
        });
        assertFails(() -> read(table), ErrorCode.MALFORMED_RECORD, "at byte 16");
    }

    @Test
    void skippedLinesDoNotShapeTheSchema() throws IOException {
        Path file = file("{`n`:1}", "{`junk`:1,`n`:`x", "{`n`:", "{`n`:2}");
        assertFails(() -> open(ReadOptions.INFERRED, file), ErrorCode.MALFORMED_RECORD, "at byte 8");
        Table table = open(SKIPPING, file);
        assertThat(table.schema()).hasToString("n bigint");
        assertThat(Rows.spelled(table.schema(), Rows.batches(Rows.scan(table), Long.MAX_VALUE, bad -> {})))
                .containsExactly("1", "2");
    }

    @Test
    void otherKindsOfJsonAreNamedAndNeverSkipped() throws IOException {
        for (ReadOptions options : List.of(SKIPPING, typed("a int"))) {
            for (Path array : List.of(file("[{`a`:1},{`a`:2}]"), file("", "[", "{`a`:1},", "{`a`:2}", "]"))) {
                assertFails(() -> read(open(options, array)), ErrorCode.UNSUPPORTED_FILE, "JSON array", "jq -c '.[]'");
            }
            Path pretty = file("{", "  `l`: [", "    {`a`: 1}", "  ]", "}");
            assertFails(() -> read(open(options, pretty)), ErrorCode.UNSUPPORTED_FILE, "pretty-printed");
        }
    }

    @Test
    void limitsAreStated() throws IOException {
        String deepest = "{`a`:" + "[".repeat(63) + "1" + "]".repeat(63) + "}";
        assertThat(read(open(deepest))).containsExactly("[".repeat(63) + "1" + "]".repeat(63));
        assertFails(() -> open("{`a`:" + "[".repeat(100_000) + "1}"), ErrorCode.MALFORMED_RECORD, "nesting", "64");
        String[] keys = IntStream.rangeClosed(0, 10_000)
                .mapToObj(i -> "{`k" + i + "`:1}")
                .toArray(String[]::new);
        assertFails(() -> open(keys), ErrorCode.UNSUPPORTED_FILE, "10000 columns");
        assertFails(() -> open(""), ErrorCode.AMBIGUOUS_INPUT, "--schema");
        assertThat(read(open(typed("a int"), file("")))).isEmpty();
    }

    @Test
    void sparseKeysMakeShortBatches() throws IOException {
        Table table =
                open(IntStream.range(0, 2000).mapToObj(i -> "{`k" + i + "`:1}").toArray(String[]::new));
        List<Batch> batches = Rows.batches(Rows.scan(table), Long.MAX_VALUE, ReadLog.STRICT);
        assertThat(batches).allMatch(batch -> batch.size() < 300);
        assertThat(batches.stream().mapToInt(Batch::size).sum()).isEqualTo(2000);
    }

    @Test
    void scansSomeColumnsOfSomeFiles() throws IOException {
        FileTable table =
                open(ReadOptions.INFERRED, file("{`a`:1,`b`:{`x`:[]}}"), file("{`c`:`z`,`b`:{`x`:[2]},`a`:2}"));
        Scan scan = table.only(List.of(1)).scan(List.of(2, 0), null);
        Schema scanned = table.schema().select(List.of(2, 0));
        assertThat(Rows.spelled(scanned, Rows.batches(scan, 8, ReadLog.STRICT))).containsExactly("z|2");
        assertThat(Rows.spelled(scanned, scan.sample(10))).containsExactly("z|2");
        assertThat(scan.decodedBytes(1)).isBetween(4L, 16L);
        assertThat(Rows.batches(table.scan(List.of(), null), Long.MAX_VALUE, ReadLog.STRICT))
                .extracting(Batch::size)
                .containsExactly(1, 1);
    }

    @ParameterizedTest
    @EnumSource(FileCodec.class)
    void everyTypeThatWeWriteReadsBack(FileCodec codec) throws IOException {
        WriteOptions write = new WriteOptions(FileFormat.JSONL, codec, Map.of());
        Batch rows = Rows.random(Rows.EVERY_TYPE, 1500);
        Path file = Rows.write(folder.resolve("x" + BatchWriters.suffix(write)), Rows.EVERY_TYPE, write, 1 << 20, rows);
        assertThat(read(open(typed(Rows.EVERY_TYPE_TEXT), file), 50_000))
                .isEqualTo(Rows.spelled(Rows.EVERY_TYPE, List.of(rows)));
    }
}
