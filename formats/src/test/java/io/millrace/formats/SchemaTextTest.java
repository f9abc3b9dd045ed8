package io.millrace.formats;

import static io.millrace.formats.TestTables.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaTextTest {
    @Test
    void readsSparksSpellingAndOurOwn() {
        Schema schema = SchemaText.parse(
                " a BIGINT,b decimal( 9 , 2 ),\n c: array<struct<x:int, y varchar(3)>>, d map<string,date>");
        assertThat(schema)
                .hasToString("a bigint, b decimal(9,2), c list<element struct<x int, y string>>,"
                        + " d map<key string, value date>");
        assertThat(SchemaText.parse(schema.toString())).isEqualTo(schema);
    }

    @Test
    void aQuotedNameIsOnlyAName() {
        Schema schema = SchemaText.parse("`a, ``b` int, \"unit price\" array<struct<`<x>` double>>");
        assertThat(schema.names()).containsExactly("a, `b", "unit price");
        assertThat(SchemaText.parse(SchemaText.format(schema.fields()))).isEqualTo(schema);
    }

    @Test
    void readsAFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("schema"), "\uFEFFa int,\r\nb date\r\n");
        assertThat(SchemaText.parse("@" + file)).hasToString("a int, b date");
        assertFails(() -> SchemaText.parse("@" + file + "x"), ErrorCode.INVALID_OPTION, "schemax");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|a name is expected",
                "a|a type is expected",
                "unit price double|no type \"price\"",
                "a int b int|a comma",
                "a int, A int|twice",
                "a decimal|needs its digits",
                "a decimal(39,0)|1 to 38",
                "a array<int|\">\"",
                "`a int|not closed"
            })
    void saysWhatIsWrong(String text, String problem) {
        assertFails(() -> SchemaText.parse(text), ErrorCode.INVALID_OPTION, problem);
    }

    @Test
    void refusesEndlessNesting() {
        assertFails(() -> SchemaText.parse("a " + "array<".repeat(100_000)), ErrorCode.INVALID_OPTION, "100 deep");
    }
}
