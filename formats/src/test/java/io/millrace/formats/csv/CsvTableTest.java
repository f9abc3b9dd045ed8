package io.millrace.formats.csv;

import static io.millrace.formats.text.TextFixture.options;
import static io.millrace.formats.text.TextFixture.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.formats.ReadLog;
import io.millrace.formats.ReadOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTableTest {
    private static final String CLEAN = "id bigint, name string, amount decimal(18,2), day date"
            + " [[1, Ann, 1234.50, 2024-03-14], [2, Bo, -0.25, 2024-04-02]]";

    @TempDir
    Path folder;

    private Driver driver;

    private String read(ReadOptions options, String... texts) throws IOException {
        List<FileStatus> files = new ArrayList<>();
        for (String text : texts) {
            files.add(write(folder.resolve(files.size() + ".csv"), text.getBytes(UTF_8)));
        }
        driver = new Driver(options);
        List<List<Object>> rows = driver.read(files, 1 << 18);
        return driver.table.schema() + " " + rows.subList(Math.max(0, rows.size() - 9), rows.size());
    }

    private String read(String... texts) throws IOException {
        return read(options(), texts);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name,amount,day\n1,Ann,1234.50,2024-03-14\n2,Bo,-0.25,2024-04-02\n",
                "\uFEFFid,name,amount,day\r\n1,Ann,1234.50,2024-03-14\r\n\r\n  \r\n2,Bo,-.25,2024-04-02\r\n\r\n",
                "id;name;amount;day\r1;Ann;1.234,50;14.03.2024\r2;Bo;-0,25;02.04.2024",
                "sep=;\nid;name;amount;day\n1;Ann;1\u00A0234,5;14/03/2024\n2;Bo;\u22120,25;02/04/2024",
                "id \tname \tamount \tday \n1\tAnn\t1234.5\t3/14/2024\n2\tBo\t0.25-\t4/2/2024",
                "Sales, first quarter\n\nid,name,amount,day\n1,Ann,\"1,234.50\",14 Mar 2024\n2,Bo,(0.25),\"April 2, 2024\"",
                "Sales,,,\n,,,\nid,name,amount,day\n1,Ann,1234.50,2024/03/14\n2,Bo,-0.25,2-APR-2024",
                "# Exported: today\n# By: me\nid|name|amount|day|\n1|Ann|1234.50|2024-03-14|\n2|Bo|-0.25|2024-04-02|",
                "id,name,amount,day\n1,Ann,1234.50,2024-03-14,\n2,Bo,-0.25,2024-04-02,",
                "id, name, amount, day\n1, \"Ann\", 1234.50, 2024-03-14\n2, Bo, -0.25, 2024-04-02",
                "\"id\",\"name\",\"amount\",\"day\"\n\"1\",\"Ann\",\"+1234.50\",\"2024-03-14\"\n\" 2 \",\"Bo\",\"-0.25\",\"2024-04-02\""
            })
    void readsAsTheCleanFileDoes(String text) throws IOException {
        assertThat(read(text)).isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            007~12                                  | string [[007], [12]]
            +15550100123~12                         | string [[+15550100123], [12]]
            1234567890123456789012345~-1            | decimal(38,0) [[1234567890123456789012345], [-1]]
            -9223372036854775808~9223372036854775807| bigint [[-9223372036854775808], [9223372036854775807]]
            9223372036854775808                     | decimal(38,0) [[9223372036854775808]]
            1234567890123456789012345~1e3           | string [[1234567890123456789012345], [1e3]]
            0.1~12345678901234567.89                | decimal(38,2) [[0.10], [12345678901234567.89]]
            1~NA~\\N~~n/a                           | bigint [[1], [null], [null], [null], [null]]
            "1"~""                                  | bigint [[1], [null]]
            1~""                                    | string [[1], []]
            NA~\\N~~""~US                           | string [[NA], [null], [null], [], [US]]
            ~~                                      | string [[null], [null], [null]]
            1.0E10~NaN~-Infinity~-0.0~0.1           | double [[1.0E10], [NaN], [-Infinity], [-0.0], [0.1]]
            -6.081689834590001~5.2                  | double [[-6.081689834590001], [5.2]]
            12e456~1                                | string [[12e456], [1]]
            TRUE~false                              | boolean [[true], [false]]
            1~true                                  | string [[1], [true]]
            2024-02-29~+10000-01-01~-0001-12-31     | date [[2024-02-29], [+10000-01-01], [-0001-12-31]]
            2023-02-29~2023-02-28                   | string [[2023-02-29], [2023-02-28]]
            2024-01-01T10:00:00.5+02:00~2024-01-02  | timestamp [[2024-01-01T08:00:00.500], [2024-01-02T00:00]]
            1/31/2024 12:05 AM~2/1/2024 1:05:09 pm  | timestamp [[2024-01-31T00:05], [2024-02-01T13:05:09]]
            13/01/2024~01/13/2024                   | string [[13/01/2024], [01/13/2024]]
            1.2.10~10.0.0.1                         | string [[1.2.10], [10.0.0.1]]
            """)
    void infersTheType(String values, String expected) throws IOException {
        assertThat(read("v\n" + values.replace('~', '\n') + "\n")).isEqualTo("v " + expected);
    }

    @Test
    void tellsAHeaderFromData() throws IOException {
        assertThat(read("a,1\nb,2\n")).isEqualTo("_c0 string, _c1 bigint [[a, 1], [b, 2]]");
        assertThat(read("a,b\nc,d\n")).isEqualTo("a string, b string [[c, d]]");
        assertThat(read(options("no-header", "true"), "a,b\n")).isEqualTo("_c0 string, _c1 string [[a, b]]");
        assertThat(read("land,2020,2021\nx,5,6\n")).isEqualTo("land string, 2020 bigint, 2021 bigint [[x, 5, 6]]");
        assertThat(read(",v,v\n0,1,2\n")).isEqualTo("_c0 bigint, v bigint, v_2 bigint [[0, 1, 2]]");
        assertThat(read("1;2,5\n3;4,5\n")).isEqualTo("_c0 bigint, _c1 decimal(18,1) [[1, 2.5], [3, 4.5]]");
        assertThat(read("tags\na;b\nc;d\n")).isEqualTo("tags string [[a;b], [c;d]]");
        assertThat(read("a,b\n,\n1,x\n,\n")).isEqualTo("a bigint, b string [[1, x]]");
        assertThat(read(options("skip-lines", "1"), "x,y\na,b\n1,2")).isEqualTo("a bigint, b bigint [[1, 2]]");
    }

    @Test
    void namesTheOptionThatSettlesAnAmbiguity() throws IOException {
        String dates = "d\n03/04/2024\n";
        assertThatThrownBy(() -> read(dates)).hasMessageContainingAll("AMBIGUOUS_INPUT", "03/04/2024", "--date-format");
        assertThat(read(options("date-format", "MM/dd/yyyy"), dates)).isEqualTo("d date [[2024-03-04]]");
        assertThat(read("d,e\n03/04/2024,30/04/2024\n")).endsWith("[[2024-04-03, 2024-04-30]]");
        assertThat(read(options("date-format", "yyyyMMdd"), "d,n\n20240403,7\n"))
                .isEqualTo("d date, n bigint [[2024-04-03, 7]]");
        String numbers = "k;n\nx;1.234\n";
        assertThatThrownBy(() -> read(numbers)).hasMessageContainingAll("AMBIGUOUS_INPUT", "1.234", "--decimal-mark");
        assertThat(read(options("decimal-mark", ","), numbers)).isEqualTo("k string, n bigint [[x, 1234]]");
        assertThat(read("m;n\n0,5;1.234\n")).endsWith("[[0.5, 1234]]");
        assertThatThrownBy(() -> read("Title,,\na,b,c\nx,y,z\n")).hasMessageContaining("--skip-lines");
        String totalled = "id,n\n1,2\nTotal,2\n";
        assertThatThrownBy(() -> read(totalled)).hasMessageContainingAll("row of totals", "--schema 'id string'");
        assertThat(read(options("schema", "id string"), totalled)).endsWith("[[1, 2], [Total, 2]]");
        assertThatThrownBy(() -> read("x,5\n1,2\n")).hasMessageContainingAll("AMBIGUOUS_INPUT", "--no-header");
        assertThatThrownBy(() -> read("A,,B,C,\na,b,c,d,e\n1,2,3,4,5\n"))
                .hasMessageContainingAll("AMBIGUOUS_INPUT", "--skip-lines");
    }

    @Test
    void neverPadsOrCutsARaggedRecord() throws IOException {
        assertThatThrownBy(() -> read("a,b,c\n1,2,3\n4,5\n"))
                .hasMessageContainingAll("0.csv at byte 12", "column 3 is missing");
        assertThatThrownBy(() -> read("a,b\n1,2\n3,4,\n")).hasMessageContaining("column 3 is one too many");
        assertThatThrownBy(() -> read("a,b,c\n1,2\n3,4\n5,6\n")).hasMessageContaining("at byte 6");
        assertThatThrownBy(() -> read("a,b\n1,\"open\n2,x\n"))
                .hasMessageContainingAll("at byte 4", "column 2 is not closed");
        assertThatThrownBy(() -> read("a,".repeat(60_000))).hasMessageContaining("50000 columns");
        assertThatThrownBy(() -> read("")).hasMessageContainingAll("is empty", "--schema");
        assertThat(read(options("schema", "a int"), "")).isEqualTo("a int []");
    }

    @Test
    void refusesBytesThatAreNotUtf8() throws IOException {
        for (String encoding : List.of("UTF-16", "UTF-16LE", "ISO-8859-1")) {
            List<FileStatus> files = List.of(write(folder.resolve("a.csv"), "id,name\n1,Zoë\n".getBytes(encoding)));
            assertThatThrownBy(() -> new Driver(options()).read(files, 99))
                    .hasMessageContainingAll("a.csv at byte", "--encoding");
            assertThat(new Driver(options("encoding", encoding)).read(files, 3)).containsExactly(List.of(1L, "Zoë"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5          | 5.25             | decimal(18,2) | 5.25
            5          | five             | string        | five
            5          | 007              | string        | 007
            1.5        | 1.505            | decimal(18,3) | 1.505
            1e3        | 1234567890123456 | string        | 1234567890123456
            2024-01-01 | 2024-01-01 10:30 | timestamp     | 2024-01-01T10:30
            NA         | 90               | bigint        | 90
            """)
    void aValueFarDownWidensTheType(String usual, String last, String type, String value) throws IOException {
        assertThat(read("k,v\n" + ("some key," + usual + "\n").repeat(40_000) + "z," + last + "\n"))
                .startsWith("k string, v " + type + " ")
                .endsWith("[z, " + value + "]]");
        assertThat(driver.options.infersFromAll()).isTrue();
    }

    @Test
    void whateverIsInferredFromAllValuesFitsThem() throws IOException {
        List<String> bits = List.of("0", "1", "12", "345", "99999999", ".", ",", "-", "e", " ", "/", "2024", "NA", "+");
        Random random = new Random(5);
        for (int round = 0; round < 60; round++) {
            StringBuilder text = new StringBuilder(";".repeat(199) + "last\n");
            for (int cell = 1; cell <= 400; cell++) {
                random.ints(random.nextInt(5), 0, bits.size()).forEach(bit -> text.append(bits.get(bit)));
                text.append(cell % 200 == 0 ? '\n' : ';');
            }
            read(
                    options(
                            "decimal-mark",
                            round % 2 == 0 ? "." : ",",
                            "skip-lines",
                            "0",
                            "no-header",
                            "false",
                            "date-format",
                            "d/M/yyyy"),
                    text.toString());
            assertThat(driver.options.infersFromAll()).isFalse();
        }
    }

    @Test
    void roundsDoublesAsTheJdkDoes() throws IOException {
        Random random = new Random(7);
        List<String> numbers = random.longs(200_000, -110_000_000_000_000_000L, 110_000_000_000_000_000L)
                .mapToObj(digits -> BigDecimal.valueOf(digits >> random.nextInt(6), 1 + random.nextInt(18))
                        .toPlainString())
                .toList();
        FileStatus file =
                write(folder.resolve("a.csv"), String.join("\n", numbers).getBytes(UTF_8));
        List<List<Object>> rows = new Driver(options("schema", "x double")).read(List.of(file), Long.MAX_VALUE);
        assertThat(IntStream.range(0, numbers.size())
                        .filter(row -> !rows.get(row).get(0).equals(Double.valueOf(numbers.get(row)))))
                .isEmpty();
    }

    @Test
    void aGivenSchemaRejectsWhatDoesNotFit() throws IOException {
        ReadOptions options = new ReadOptions(
                Map.of("schema", "n tinyint, d decimal(4,2), b binary, f float, t boolean"), false, false, true);
        assertThat(read(
                        options,
                        "007,1.5,0aFF,0.1,yes\n128,1,,,\n1,100,,,\n1,1.234,,,\n1,1,0g,,\n1,1,,1e39,\n-128,1.200,,,0\n"))
                .containsPattern("\\[\\[7, 1.50, \\S+, 0.1, true], \\[-128, 1.20, null, null, false]]");
        assertThat(driver.rejected)
                .extracting(ReadLog.BadRecord::text)
                .containsExactly("128,1,,,", "1,100,,,", "1,1.234,,,", "1,1,0g,,", "1,1,,1e39,");
        assertThat(driver.rejected.get(0).reason()).contains("\"128\" in column \"n\"", "tinyint");
    }

    @Test
    void aGivenSchemaMatchesByNameOrElseByPosition() throws IOException {
        String text = "id,zip\n1,10001\n";
        assertThat(read(options("schema", "zip string"), text)).isEqualTo("id bigint, zip string [[1, 10001]]");
        assertThat(read(options("schema", "ZIP int, id double"), text)).isEqualTo("ZIP int, id double [[10001, 1.0]]");
        assertThat(read(options("schema", "a int, b int"), text)).isEqualTo("a int, b int [[1, 10001]]");
        assertThat(read(options("schema", "a string, b string"), "x,y\n")).endsWith("[[x, y]]");
        assertThatThrownBy(() -> read(options("schema", "zap int"), text))
                .hasMessageContainingAll("SCHEMA_MISMATCH", "zap");
    }

    @Test
    void aGivenNullMarkHoldsInEveryColumnUnlessQuoted() throws IOException {
        assertThat(read(options("null", "-999"), "s,n\n-999,-999\n\"-999\",5\n"))
                .endsWith("[[null, null], [-999, 5]]");
        assertThat(read(options("null", "?"), "s,n\n?,NA\nx,5\n")).isEqualTo("s string, n string [[null, NA], [x, 5]]");
    }

    @Test
    void matchesColumnsAmongFilesByName() throws IOException {
        assertThat(read("a,b\n1,2\n", "C;B\nx;2.5\n", "3,4\n"))
                .isEqualTo("a bigint, b decimal(18,1), C string [[1, 2.0, null], [null, 2.5, x], [3, 4.0, null]]");
        assertThatThrownBy(() -> read("a,b\nx,y\n", "v,w\n")).hasMessageContainingAll("AMBIGUOUS_INPUT", "1.csv");
    }
}
