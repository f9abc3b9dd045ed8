package io.millrace.jobs.sql;

import static io.millrace.jobs.sql.Options.aggregate;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.expr.Expr;
import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** Spark's spellings, each checked by the type and value to which it folds. */
class SparkSyntaxTest {
    private static final Table TABLE = FakeTable.of("t", "x int");

    private static void yields(String sql, String expected) {
        PlanNode.Project plan = (PlanNode.Project) aggregate(TABLE, "--select", sql);
        Expr.Literal literal = (Expr.Literal) plan.expressions().get(0);
        Object value = literal.value() instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : literal.value();
        assertThat(literal.type() + " " + value).as(sql).isEqualTo(expected);
    }

    @Test
    void numbers() {
        yields("1", "int 1");
        yields("-2147483648", "int -2147483648");
        yields("2147483648", "bigint 2147483648");
        yields("9223372036854775808", "decimal(19,0) 9223372036854775808");
        yields("1.5", "decimal(2,1) 1.5");
        yields("0.05", "decimal(2,2) 0.05");
        yields("0.0", "decimal(1,1) 0.0");
        yields("1e3", "double 1000.0");
        yields("1L", "bigint 1");
        yields("1s", "smallint 1");
        yields("-128Y", "tinyint -128");
        yields("1.5F", "float 1.5");
        yields("2D", "double 2.0");
        yields("1e2BD", "decimal(3,0) 100");
    }

    @Test
    void strings() {
        yields("'日本 😀'", "string 日本 😀");
        yields("\"it's\"", "string it's");
        yields("'it''s \\'so\\' \"\"'", "string it's 'so' \"\"");
        yields("'\\t\\\\d\\u00e9\\101$1'", "string \t\\déA$1");
        yields("r'\\d'", "string \\d");
        yields("x'0aF'", "binary 00af");
        yields("case when false then 'long' else 'a' end", "string a");
        yields("'a' = 'a '", "boolean false");
    }

    @Test
    void operators() {
        yields("1 == 1 and 1 != 2 and !(1 <> 1)", "boolean true");
        yields("null <=> null", "boolean true");
        yields("1 is distinct from null", "boolean true");
        yields("null is not false", "boolean true");
        yields("1 not in (2, null)", "boolean null");
        yields("2 not between 1 and 3", "boolean false");
        yields("7 / 2", "double 3.5");
        yields("-7 % 4", "int -3");
        yields("1 + 3 * 5 div 2 * 2", "bigint 15");
        yields("1 -1 - -1", "int 1");
        yields("+ 2", "int 2");
        yields("case 2 when 1 then 'a' when 2 then 'b' end", "string b");
        yields("'a_' like 'a\\_' and 'ab' not like 'a!_' escape '!'", "boolean true");
    }

    @Test
    void casts() {
        yields("cast('7' as long)", "bigint 7");
        yields("CAST(1.256 AS Decimal(38, 2))", "decimal(38,2) 1.26");
        yields("cast(1 as decimal)", "decimal(10,0) 1");
        yields("cast(1 as string)", "string 1");
        yields("cast('a' as binary)", "binary 61");
        yields("try_cast('x' as int)", "int null");
        yields("timestamp_ntz '2024-01-31 01:02:03.000004'", "timestamp_ntz 2024-01-31T01:02:03.000004");
        yields("timestamp '2024-01-31 01:00:00+01:00'", "timestamp 2024-01-31T00:00");
        yields("date '1998-12-01' - interval '90' day", "date 1998-09-02");
    }

    @Test
    void stringOperators() {
        yields("1 + 2 || 3 * 4 || 'x'", "string 312x");
        yields("'Abc' ilike 'a%' and 'abc' rlike 'b.$' and 'abc' not regexp '^b'", "boolean true");
        yields("substring('abcdef' from 2 for 3)", "string bcd");
        yields("substring('abcdef', 5)", "string ef");
        yields("position('c' in 'abc')", "int 3");
        yields("trim(' a ') || trim(both from ' b ') || trim(leading from ' c ')", "string abc ");
        yields("trim('x' from 'xax') || trim(leading 'x' from 'xbx') || trim(trailing 'x' from 'xcx')", "string abxxc");
        yields("left('abc', 2)", "string ab");
    }

    @Test
    void dates() {
        yields("date '2024-01-31' + interval 1 month", "date 2024-02-29");
        yields("interval '1 year 1 month' + date '2024-01-31'", "date 2025-02-28");
        yields("date '2024-01-31' + interval -2 weeks 1 day", "date 2024-01-18");
        yields("date '2024-01-31' + interval 1 day 2 hours", "timestamp 2024-02-01T02:00");
        yields("timestamp_ntz '2024-03-31 10:00:00' - interval 1 month", "timestamp_ntz 2024-02-29T10:00");
        yields("timestamp '2024-01-01 00:00:00' + interval '1.5' second", "timestamp 2024-01-01T00:00:01.500");
        yields("extract(year from date '2024-01-31')", "int 2024");
        yields("extract(dow from date '2024-01-31')", "int 4");
        yields("extract(second from timestamp '2024-01-01 00:00:01.5')", "decimal(8,6) 1.500000");
        yields("timestampadd(hour, 2, timestamp '2024-01-01 00:00:00')", "timestamp 2024-01-01T02:00");
        yields("datediff(day, timestamp '2024-01-01 00:00:00', timestamp '2024-01-03 00:00:00')", "bigint 2");
        yields("datediff(date '2024-01-03', date '2024-01-01')", "int 2");
    }
}
