package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the random queries do not cover: rarer syntax, names, parameters and refusals. */
class SqlTest {
    private static SqlOracle oracle;

    @BeforeAll
    static void createTables() throws Exception {
        oracle = new SqlOracle();
        oracle.table(
                "t",
                "select i::int as id, nullif(i % 4, 3)::int as k, (i * 1.25)::decimal(9,2) as value, 'n' || i % 3 as name,"
                        + " date '2024-01-01' + (i * 2)::int as day from range(12) r(i)");
        oracle.table(
                "u",
                "from (values (0, 'zero', 1), (1, 'one', null), (7, 'a', 2), (7, 'b', 2), (null, 'none', 3)) v(k, word, n)");
    }

    @AfterAll
    static void close() throws Exception {
        oracle.close();
    }

    private static String rows(SqlTemplate query) {
        return SqlOracle.rows(query).toString();
    }

    private static String rows(String query) {
        return rows(oracle.sql(query));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select 1 + 1, 'a'",
                "select * from u join t using (k)",
                "select k, t.k, u.k from t full join u using (k)",
                "select k from t natural join u right join (select 9 as k) v using (k)",
                "select u.*, id from t, u where t.k + 1 = u.k * 2",
                "select id from t join u on t.k = u.k and t.id in (select n + 3 from u)",
                "select id from t join u on t.k = u.k and t.id > (select min(n) from u x where x.k = u.k)",
                "select id, word from t left join u on t.k = u.k and u.n in (select id from t)",
                "select id, word from t left join u on t.k = u.k and t.id > (select max(n) from u)",
                "select count(*) from u a join (t join u b on t.k = b.k) on a.n = t.id",
                "with a(x) as (select k from t), b as (select x + 1 as y from a) select * from a, b where x = y",
                "with t as (select k + 1 as k from t) select k from (with v as (select * from t) select * from v) x",
                "select * from (values (1, 'a'), (2.5, null)) v(x, y)",
                "select k + 1 as j, j * 2 as m from t",
                "select k % 2 as odd, name, count(*) from t group by odd, 2",
                "select k, name, sum(id) from t group by all",
                "select sum(id) as s from t group by k having s > 12 and k is not null",
                "select 1 from t having count(*) > 3",
                "select k, count(*), sum(id) from t where false group by rollup(k)",
                "select k, name, grouping_id(k, name), count(distinct id) from t group by cube(k, name)",
                "select (select max(n) from u where u.k = t.k) as m, count(*) from t group by m",
                "select sum((select max(n) from u where u.k = t.k)) from t",
                "select k from t group by k having exists (select 1 from u where u.k = t.k) or sum(id) > (select 17)",
                "select id, (select word from u where u.k = t.k) from t",
                "select id from t where exists (select 1 from u where u.k = t.k and u.n = t.k + 1 and u.k = t.id)",
                "select id, (select count(*) from u where u.k = t.id and u.n + 5 = t.id and u.n = t.id) from t",
                "select id from t where (k, id) in (select k, n + 3 from u)",
                "select id from t where (select max(n) from u where u.k = t.k) between 1 and 2",
                "select id, lag(id) over w, lead(id, 2, -1) over w, ntile(2) over w, cume_dist() over w from t window w as (partition by name order by id)",
                "select id, sum(value) over (w rows between 1 preceding and current row) from t window w as (order by id)",
                "select id, avg(id) over (order by id rows 2 preceding), nth_value(id, 2) over (order by id) from t",
                "select id, count(*) over (order by day range between interval 3 days preceding and current row) from t",
                "select id, sum(id) over (order by value desc range between 2.5 preceding and 1 following) from t",
                "select id, count(distinct k) over (partition by name), sum(id) filter (where k = 1) over () from t",
                "select id, name from t qualify row_number() over (partition by name order by id desc) <= 2",
                "select name, rank() over (order by k) as r from t qualify r = 1",
                "select k from t union select value from t union all select null"
            })
    void agreesWithDuckDb(String query) throws Exception {
        oracle.check(query);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select id from t order by k desc, value",
                "select -id as id from t order by id limit 3 offset 2",
                "select name from t group by name order by sum(id) desc",
                "select distinct k + 1 from t order by k + 1 nulls last",
                "select k from t union select n from u order by k desc",
                "select id from (select * from t order by id desc) x limit 4",
                "select id from t order by (select max(n) from u where u.k = t.k), id",
                "select id from t order by rank() over (order by id desc) offset 9",
                "select id from t order by id offset 1 rows fetch first 2 rows only"
            })
    void keepsTheOrder(String query) throws Exception {
        oracle.checkInOrder(query);
    }

    @Test
    void takesSparksOwnSyntax() throws Exception {
        oracle.check("select id from t left semi join u using (k)", "select id from t semi join u using (k)");
        oracle.check("select id from t left anti join u on t.k = u.k", "select id from t anti join u on t.k = u.k");
        oracle.check(
                "select k, count(*) from t group by k with rollup", "select k, count(*) from t group by rollup(k)");
        oracle.check(
                "select last(k) ignore nulls over (order by id), first_value(k, true) over (order by id desc) from t",
                "select last(k ignore nulls) over (order by id), first_value(k ignore nulls) over (order by id desc) from t");
        assertThat(rows("select * from values (1, 'a'), (2, \"b\") as v(x, y) where x > 1;"))
                .isEqualTo("[[2, b]]");
        assertThat(rows("values (1), (2) order by col1 desc")).isEqualTo("[[2], [1]]");
        assertThat(
                        rows(
                                "select current_date = date(now()), nvl2(null, 1, 2), try_divide(1, 0), weekday(date '2024-01-01')"))
                .isEqualTo("[[true, 2, null, 0]]");
    }

    @Test
    void notInOverRowsIsUnknownOnlyWhereANullCouldMatch() {
        assertThat(rows("select id from t where (k, id) not in (select k, n from u) and id < 5 order by id"))
                .isEqualTo("[[0], [2], [4]]");
    }

    @Test
    void namesColumnsByTheirTextAndNumbersRepeatedOnes() {
        assertThat(oracle.sql("select T.K, u.k, (id + 1) * 2, COUNT(*) over (), 1 as left, 2 rows, 3 `a b` from t, u")
                        .schema()
                        .names())
                .containsExactly("k", "k_2", "(id + 1) * 2", "count(*) over ()", "left", "rows", "a b");
    }

    @Test
    void bindsParametersAsValuesOfTheTypeThatTheirPlaceNeeds() {
        String query = "select id from t where value > :least and day < :day and name <> :name order by id limit :n";
        SqlTemplate template = oracle.sql(query)
                .parameter("least", "1.251")
                .parameter("DAY", "2024-01-10")
                .parameter("n", "2");
        assertThat(rows(template.parameter("name", "n2"))).isEqualTo("[[3], [4]]");
        assertThat(rows(template.parameter("name", "n2' or '' = '"))).isEqualTo("[[2], [3]]");
        assertThat(rows(template.parameter("name", null))).isEqualTo("[]");
        assertThat(rows(oracle.sql("select ?, id + ? from t where id in (?, 99)")
                        .parameters(List.of("a", new BigDecimal("0.5"), 3L))))
                .isEqualTo("[[a, 3.5]]");
        assertThatThrownBy(() -> rows(template.parameter("day", "soon")))
                .hasMessageContainingAll("'soon'", "date", "column 49");
    }

    @Test
    void describesAQueryWhoseParametersHaveNoValues() {
        SqlDescription description = oracle.sql(
                        "select value * ? as v, year(?) as y from t where name = ? and k in (select n from u where n > :n) order by 1 limit ?")
                .describe();
        assertThat(description.result()).hasToString("v decimal(19,4), y int");
        assertThat(description.parameters()).hasToString("[1 decimal(9,2), 2 date, 3 string, n int, 4 bigint]");
        assertThat(description.ordered()).isTrue();
    }

    @Test
    void catalogOnlyReachesNothingElse() throws Exception {
        Path catalog = new Path(
                Files.writeString(oracle.folder.resolve("c.yaml"), "tables: {words: u.parquet, sales.rows: t.parquet}")
                        .toString());
        Function<String, SqlTemplate> served =
                query -> oracle.sql(query).catalog(catalog).catalogOnly().doubleQuotedNames();
        assertThat(rows(served.apply("select count(\"word\") from words, \"sales\".\"rows\"")))
                .isEqualTo("[[60]]");
        assertThat(rows(served.apply("select count(*) from rows, default.words").defaultSchema("sales")))
                .isEqualTo("[[60]]");
        for (String name : List.of("t", "history", "rows", "`" + oracle.folder.resolve("t.parquet") + "`")) {
            assertThatThrownBy(served.apply("select * from " + name)::describe).hasMessageStartingWith("UNKNOWN_TABLE");
        }
    }

    @Test
    void aScalarSubqueryFailsOnlyForARowThatGetsTwoValues() {
        assertThatThrownBy(() -> rows("select (select word from u where u.k = t.id) from t"))
                .hasMessageStartingWith("TOO_MANY_ROWS");
        assertThatThrownBy(() -> rows("select (select word from u)")).hasMessageStartingWith("TOO_MANY_ROWS");
    }

    @Test
    void splitsATextAtSemicolonsOutsideStringsAndComments() {
        List<String> queries = SqlTemplate.split("select ';' -- ;\n;;\n/* ; */ select nope from t;\n-- end");
        assertThat(queries).hasSize(2);
        assertThat(rows(queries.get(0))).isEqualTo("[[;]]");
        assertThatThrownBy(() -> rows(queries.get(1))).hasMessageContaining("line 3, column 16");
    }

    /** {@code ^} marks the place of the fault. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            select id from ^tt | UNKNOWN_TABLE | no table "tt"
            select ^idd from t | UNKNOWN_COLUMN | Did you mean "id"?
            select ^k from t, u | AMBIGUOUS_COLUMN | t.k or u.k
            select ^id, count(*) from t group by k | UNKNOWN_COLUMN | GROUP BY
            select k from t group by ^2 | UNKNOWN_COLUMN | no column 2
            select distinct k from t order by ^id | UNKNOWN_COLUMN | DISTINCT
            select ^grouping(id) from t group by k | UNKNOWN_COLUMN | keys of GROUP BY
            select id from t where ^sum(id) > 1 | SYNTAX_ERROR | HAVING
            select id from t where ^rank() over (order by id) = 1 | SYNTAX_ERROR | WHERE
            select ^rank() from t | SYNTAX_ERROR | OVER
            select id, ^from t | SYNTAX_ERROR | "from"
            select id from t where id > 1 ^order id | SYNTAX_ERROR | "order"
            select 1; ^select 2 | SYNTAX_ERROR | one at a time
            select id from t limit ^1.5 | SYNTAX_ERROR | integer
            select id from t where k = ^:k | INVALID_OPTION | --param k=VALUE
            select id from t union ^select id, k from t | TYPE_MISMATCH | 1 and 2 columns
            select ^id from t union select day from t | TYPE_MISMATCH | UNION
            select id from t where ^day in (select k from u) | TYPE_MISMATCH | date
            select ^(select k, n from u) | TYPE_MISMATCH | 2 columns
            ^insert into t values (1) | UNSUPPORTED | "insert"
            ^with recursive r as (select 1) select * from r | UNSUPPORTED | WITH RECURSIVE
            select * from t ^pivot (sum(id) for k in (1)) | UNSUPPORTED | PIVOT
            select * from t, ^lateral (select k) | UNSUPPORTED | LATERAL
            select * from ^range(3) | UNSUPPORTED | table function
            select ^median(id) over (order by id) from t | UNSUPPORTED | whole partition
            select 1 from t left join u on ^exists (select 1 from u x where x.k = t.k) or t.k = u.k | UNSUPPORTED | inner join
            select (select max(n) from u where n = ^t.id) from t group by k | UNKNOWN_COLUMN | GROUP BY
            select (select ^max(t.id) from u) from t | UNSUPPORTED | enclosing query
            """)
    void refusesWithThePlace(String marked, ErrorCode code, String words) {
        MillraceException failure =
                catchThrowableOfType(MillraceException.class, oracle.sql(marked.replace("^", ""))::explain);
        assertThat(failure)
                .hasMessageStartingWith(code + ": ")
                .hasMessageContainingAll(words, "line 1, column " + (marked.indexOf('^') + 1) + ":");
    }

    @Test
    void scrambledTextNeverCausesAnInternalError() {
        Random random = new Random(11);
        for (int attempt = 0; attempt < 300; attempt++) {
            List<String> words = new ArrayList<>(List.of(new RandomQueries(attempt)
                    .next()
                    .replaceAll("\\bt\\d\\b", "(select id a, k b, k c, name s from t)")
                    .split(" |(?=[(),])|(?<=[(),])")));
            words.removeIf(String::isEmpty);
            int place = random.nextInt(words.size());
            words.add(place, random.nextBoolean() ? words.get(random.nextInt(words.size())) : "");
            words.remove(random.nextBoolean() ? random.nextInt(words.size()) : place + 1);
            String query = String.join(" ", words);
            try {
                oracle.sql(query).describe();
            } catch (MillraceException refusal) {
                assertThat(refusal.code().kind()).as(query).isEqualTo(ErrorCode.Kind.USAGE);
            }
        }
    }

    @Test
    void takesALongChainOfConditions() {
        String chain = IntStream.range(5, 205).mapToObj(id -> "id = " + id).collect(Collectors.joining(" or "));
        assertThat(rows("select count(*) from t where " + chain)).isEqualTo("[[7]]");
    }

    @Test
    void plansOnManyThreadsAtOnce() {
        assertThat(IntStream.range(0, 40)
                        .parallel()
                        .mapToObj(number -> oracle.sql(
                                        "select (select max(n) from u where u.k = t.k) as c" + number + " from t")
                                .schema()
                                .toString()))
                .containsExactlyElementsOf(IntStream.range(0, 40)
                        .mapToObj(number -> "c" + number + " int")
                        .toList());
    }
}
