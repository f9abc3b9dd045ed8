package io.millrace.benchmarks.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the types, values and failures of expressions against Spark's, in ANSI mode and UTC. */
@Tag("slow")
class SparkMeaningTest {
    private static final List<String> NUMBERS = SampleValues.TYPED.stream()
            .filter(name -> SampleValues.of(name).type().isNumeric())
            .toList();
    private static final List<String> OTHERS =
            SampleValues.TYPED.stream().filter(name -> !NUMBERS.contains(name)).toList();

    /** The differences that docs/expressions.md lists, where Spark's answer is wrong or is a needless failure. */
    private static final Pattern SPARK_DEFECTS = Pattern.compile(String.join(
            "|",
            // A result out of range wraps around or saturates.
            "(d\\d\\w+ div \\w+|\\w+ div d\\d\\w+) of .* is <error>, in Spark -?\\d+",
            "(TRY_)?CAST\\((i64|d\\d+)\\w+ AS timestamp\\) of \\[-?\\d{13}.* is (<error>|null), .*",
            "(date_add|date_sub|dt_0 [-+] i32|i32_0 \\+ dt).* is <error>, in Spark [-+]\\d{7}-.*",
            "pmod.* of \\[-\\d+, -(2147483648|9223372036854775808)] is -.*",
            // A decimal of 38 digits is rounded on the way.
            "(TRY_)?CAST\\(d38_38_0 AS (\\w*int|timestamp)\\) of \\[-0\\.9{38}].*",
            "(abs\\(|-)d38\\S+ of \\[[-0]*[9.]{38,}] is -?[09.]+, in Spark <error>",
            "d38_0_0 % d15_2_1 of \\[9{38}, -0.07] is 0.02, in Spark <error>"));

    private static SparkSession spark;

    private final SparkComparison both = new SparkComparison(spark);

    @BeforeAll
    static void startSpark() {
        spark = LocalSpark.session().newSession();
        // Otherwise nullif is analysed into a form that only the optimiser can take further.
        spark.conf().set("spark.sql.alwaysInlineCommonExpr", true);
        SparkSession.setActiveSession(spark);
    }

    @AfterAll
    static void leaveSession() {
        SparkSession.clearActiveSession();
    }

    @AfterEach
    void enginesAgree() {
        assertThat(both.differences())
                .filteredOn(SPARK_DEFECTS.asMatchPredicate().negate())
                .isEmpty();
        assertThat(both.valuesCompared()).isGreaterThan(100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"+", "-", "*", "/", "%", "div", "<"})
    void operatorsOnNumbers(String operator) {
        for (String left : NUMBERS) {
            NUMBERS.forEach(right -> infix(left, operator, right));
        }
        for (String other : OTHERS) {
            for (String right : List.of("i32", "i64", "f32", "d15_2", "str", "nothing")) {
                infix(other, operator, right);
                infix(right, operator, other);
            }
        }
    }

    @Test
    void comparisonsAndCommonTypes() {
        for (int i = 0; i < SampleValues.TYPED.size(); i++) {
            String left = SampleValues.TYPED.get(i);
            for (String right : SampleValues.TYPED.subList(i, SampleValues.TYPED.size())) {
                infix(left, "=", right);
                both.function("coalesce", left, right);
            }
            List.of("<>", "<=", ">", ">=", "<=>").forEach(operator -> infix(left, operator, left));
            both.function("greatest", left, left);
            both.function("least", left, "i32");
            both.function("nullif", left, "i8");
            both.function("nvl", left, "str");
            both.function("if", "flag", left, "d3_2");
            both.function("if", left, "1", "2");
            both.operator("%s IS NULL", "is_null", left);
            both.operator("%s IS NOT NULL", "is_not_null", left);
            both.operator("NOT %s", "not", left);
            both.operator("%s IN (%s, %s)", "in", left, left, "NULL");
        }
        infix("flag", "and", "flag");
        infix("flag", "or", "flag");
        both.function("ifnull", "i8", "f32");
        both.operator("CASE WHEN %s THEN %s WHEN %s THEN %s END", "case", "flag", "i8", "flag", "d3_2");
    }

    @Test
    void literalsBesideColumns() {
        for (String column : NUMBERS) {
            for (String literal : List.of("1", "-2.5", "3000000000", "'1'")) {
                infix(column, "*", literal);
                infix(literal, "/", column);
                infix(column, "<=", literal);
                infix(literal, "<", column);
            }
            both.operator("%s IN (%s, %s, %s)", "in", column, "0", "-1", "-2.5");
            both.operator("%s IN (%s, %s)", "in", column, "0", "NULL");
        }
        for (String operator : List.of("=", "<>", "<", "<=", ">", ">=", "<=>")) {
            infix("i64", operator, "-1");
            infix("9223372036854775807", operator, "i64");
            infix("dt", operator, "'2020-02-29'");
            infix("ts", operator, "'2020-02-29'");
            infix("words", operator, "'aaa'");
        }
        both.operator("%s IN (%s, %s, %s)", "in", "words", "'aaa'", "''", "'é€😀é'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"CAST", "TRY_CAST"})
    void casts(String cast) {
        List<String> sources = Stream.concat(SampleValues.TYPED.stream(), Stream.of("numeral", "moment"))
                .toList();
        for (String target : SampleValues.TYPED) {
            DataType type = SampleValues.of(target).type();
            for (String source : type.equals(DataType.NULL) ? List.<String>of() : sources) {
                both.compare(
                        cast + "(%s AS " + type + ")",
                        operands -> cast.equals("CAST")
                                ? Expressions.cast(operands.get(0), type)
                                : Expressions.tryCast(operands.get(0), type),
                        source);
            }
        }
    }

    @Test
    void maths() {
        for (String number : Stream.concat(NUMBERS.stream(), Stream.of("str", "nothing", "flag"))
                .toList()) {
            each("abs sign round bround floor ceil isnan sqrt hex", number);
            both.operator("-%s", "negate", number);
            List.of("2", "-1", "-3", "20", "-25", "NULL").forEach(digits -> each("round bround", number, digits));
            each("pmod mod", number, number);
        }
        each("cbrt exp ln log log10 log2 sin cos tan asin acos atan signum ceiling", "f64");
        each("pow power atan2 log", "f64", "f64");
        each("pmod", "d15_2", "d38_10");
        each("pi");
    }

    @Test
    void strings() {
        each(
                "length char_length character_length octet_length upper ucase lower lcase initcap trim ltrim rtrim btrim reverse hex md5",
                "words");
        each("length octet_length hex md5 upper", "bin");
        each("length upper concat", "d15_2");
        each("trim ltrim rtrim locate position", "part", "words");
        each("btrim instr startswith endswith contains replace concat concat_ws", "words", "part");
        each("substring left right repeat lpad rpad", "words", "n");
        each("substring left lpad rpad", "bin", "n");
        each("substr", "words", "n", "n");
        each("substr", "words", "i32", "i32");
        each("substr", "bin", "n", "n");
        each("lpad rpad", "words", "n", "part");
        each("lpad", "bin", "n", "bin");
        each("concat contains", "bin", "bin");
        each("concat", "bin", "part");
        each("replace concat_ws", "words", "part", "part");
        each("locate", "part", "words", "n");
        each("split_part", "words", "part", "n");
        each("concat");
    }

    @Test
    void patterns() {
        infix("words", "like", "wild");
        infix("words", "ilike", "wild");
        both.operator("%s LIKE %s ESCAPE %s", "like", "words", "wild", "'a'");
        each("rlike regexp regexp_like regexp_extract", "words", "regex");
        each("regexp_extract", "words", "regex", "n");
        each("regexp_replace", "words", "regex", "swap");
        each("regexp_replace", "words", "regex", "'-'", "3");
    }

    @Test
    void dates() {
        for (String time : List.of("dt", "ts", "ntz", "moment")) {
            each(
                    "year quarter month day dayofmonth dayofweek dayofyear weekofyear hour minute second last_day to_date to_timestamp unix_timestamp",
                    time);
            each("date_add date_sub add_months", time, "n");
            each("datediff", time, "dt");
        }
        for (String time : List.of("dt", "ts", "ntz")) {
            each("trunc", time, "unit");
            each("date_trunc", "unit", time);
            each("date_format", time, "layout");
            for (String unit :
                    "YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND MILLISECOND MICROSECOND".split(" ", -1)) {
                both.operator("timestampadd(" + unit + ", %2$s, %3$s)", "timestampadd", "'" + unit + "'", "n", time);
                both.operator("timestampdiff(" + unit + ", %2$s, %3$s)", "timestampdiff", "'" + unit + "'", "ts", time);
            }
        }
        each("date_add date_sub add_months", "dt", "i32");
        each("make_date", "i16", "n", "n");
        each("from_unixtime to_timestamp to_date year", "i32");
        each("from_unixtime", "i32", "layout");
        for (String pattern : List.of(
                "'yyyy-MM-dd'",
                "'yyyy-M'",
                "'yyyyMMdd'",
                "'y-M-d H:m:s.SSS[XXX]'",
                "'yy-MM-dd'",
                "'yyyy-MM-dd h'",
                "'E'")) {
            each("to_date to_timestamp unix_timestamp", "moment", pattern);
        }
        each("to_date to_timestamp unix_timestamp", "ts", "'yyyy'");
    }

    private void infix(String left, String operator, String right) {
        both.operator("%s " + operator.replace("%", "%%") + " %s", operator, left, right);
    }

    private void each(String functions, String... arguments) {
        for (String function : functions.split(" ", -1)) {
            both.function(function, arguments);
        }
    }
}
