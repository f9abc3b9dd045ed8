package io.millrace.jobs.sql;

import static io.millrace.core.ErrorCode.AMBIGUOUS_COLUMN;
import static io.millrace.core.ErrorCode.SYNTAX_ERROR;
import static io.millrace.core.ErrorCode.TYPE_MISMATCH;
import static io.millrace.core.ErrorCode.UNKNOWN_COLUMN;
import static io.millrace.core.ErrorCode.UNKNOWN_FUNCTION;
import static io.millrace.core.ErrorCode.UNSUPPORTED;
import static io.millrace.jobs.sql.Options.aggregate;
import static io.millrace.jobs.sql.Options.join;
import static io.millrace.skewjoin.JoinType.INNER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Table;
import io.millrace.skewjoin.JoinType;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ErrorsTest {
    private static final Table ORDERS =
            FakeTable.of("orders.parquet", "id bigint, customer_id int, day date, note string, tags list");
    private static final Table USERS = FakeTable.of("users.parquet", "id bigint, age int, born date");

    private static String failure(ErrorCode code, Runnable planning) {
        MillraceException failure = catchThrowableOfType(MillraceException.class, planning::run);
        assertThat(failure).hasMessageStartingWith(code + ": ");
        return failure.detail();
    }

    private static void fails(String option, String text, ErrorCode code, int position, String words) {
        assertThat(failure(
                        code,
                        () -> aggregate(
                                ORDERS,
                                option.equals("--where")
                                        ? new String[] {option, text, "--by", "id"}
                                        : new String[] {option, text})))
                .contains(words, "In " + option + " on orders.parquet, at position " + position + ":");
    }

    @Test
    void unknownColumnShowsThePlaceAndTheNearestName() {
        assertThat(failure(
                        UNKNOWN_COLUMN,
                        () -> aggregate(ORDERS, "--where", "id > 0 and\ncustmer_id = 1", "--agg", "count(*)")))
                .isEqualTo("""
                        orders.parquet has no column "custmer_id".
                        Did you mean "customer_id"?
                        In --where on orders.parquet, at position 12:
                          id > 0 and custmer_id = 1
                                     ^""");
    }

    @Test
    void unknownNames() {
        fails("--by", "id, zebra", UNKNOWN_COLUMN, 5, "Its columns are id, customer_id, day, note, tags.");
        fails("--agg", "sum(id) + customer_id", UNKNOWN_COLUMN, 11, "Add it to --by");
        fails("--agg", "1 + smu(id)", UNKNOWN_FUNCTION, 5, "Did you mean \"sum\"?");
        fails("--select", "l.*", UNKNOWN_COLUMN, 1, "l.*");
        fails("--select", "l.id", UNKNOWN_COLUMN, 1, "Did you mean \"id\"?");
        assertThat(failure(UNKNOWN_COLUMN, () -> aggregate(ORDERS, "--by", "day", "--select", "id")))
                .contains("The result of --by and --agg has no column \"id\"");
        assertThat(failure(UNKNOWN_COLUMN, () -> aggregate(ORDERS, "--by", "day", "--having", "id > 1")))
                .contains("Add it to --by", "In --having");
    }

    @Test
    void syntax() {
        fails("--where", "", SYNTAX_ERROR, 1, "ends too soon");
        fails("--where", "id >", SYNTAX_ERROR, 4, "operands");
        fails("--where", "(id > 1", SYNTAX_ERROR, 8, "ends too soon");
        fails("--where", "note = 'abc", SYNTAX_ERROR, 8, "not closed");
        fails("--where", "id > 1, id < 5", SYNTAX_ERROR, 7, "\",\"");
        fails("--where", "id is 5", SYNTAX_ERROR, 7, "after IS");
        fails("--where", "day > date '2023-02-30'", SYNTAX_ERROR, 7, "is not a date");
        fails("--where", "sum(id) > 1", SYNTAX_ERROR, 1, "--agg or --having");
        fails("--agg", "sum(max(id))", SYNTAX_ERROR, 5, "outside any other aggregate");
        fails("--agg", "id + 1", SYNTAX_ERROR, 1, "needs an aggregate");
        fails("--agg", "sum(*)", SYNTAX_ERROR, 5, "count(*)");
        fails("--agg", "count(distinct *)", SYNTAX_ERROR, 16, "\"*\"");
        fails("--agg", "count(*) filter (id > 1)", SYNTAX_ERROR, 18, "FILTER (WHERE");
        fails("--agg", "abs(id) filter (where id > 1)", SYNTAX_ERROR, 1, "Remove FILTER");
        fails("--agg", "min(id) filter (where max(id) > 1)", SYNTAX_ERROR, 23, "outside any other aggregate");
        fails("--select", "id,", SYNTAX_ERROR, 4, "ends too soon");
        fails("--select", "cast(id as decimal(39))", SYNTAX_ERROR, 12, "no type");
        fails("--select", "cast(id, 1)", SYNTAX_ERROR, 1, "AS type");
        fails("--select", "300Y", SYNTAX_ERROR, 1, "does not fit");
    }

    @Test
    void fragmentCannotReachOutsideItsClause() {
        fails("--where", "id > 1) or (1 = 1", SYNTAX_ERROR, 7, "\")\"");
        fails("--where", "id > 1 group by id", SYNTAX_ERROR, 8, "\"group\"");
        fails("--where", "id > 1; id", SYNTAX_ERROR, 7, "\";\"");
        assertThat(aggregate(ORDERS, "--where", "id > 1 -- a note", "--by", "day")
                        .schema())
                .hasToString("day date");
    }

    @Test
    void types() {
        fails("--where", "id > 0 and day > id", TYPE_MISMATCH, 12, "day > id");
        fails("--where", "id + 1", TYPE_MISMATCH, 1, "must be boolean");
        fails("--agg", "min(id) filter (where id)", TYPE_MISMATCH, 23, "must be boolean");
        fails("--agg", "count(*), sum(day)", TYPE_MISMATCH, 11, "date");
        fails("--select", "id + interval 1 day", TYPE_MISMATCH, 1, "interval");
    }

    @Test
    void unsupported() {
        fails("--select", "sum(id) over (order by day)", UNSUPPORTED, 9, "Window");
        fails("--where", "id in (select 1)", UNSUPPORTED, 8, "Subqueries");
        fails("--where", "(id, day) in ((1, 2))", UNSUPPORTED, 1, "one column at a time");
        fails("--select", "interval 1 day", UNSUPPORTED, 1, "interval");
    }

    @Test
    void ambiguity() {
        fails("--select", "id, day as ID", AMBIGUOUS_COLUMN, 5, "two columns named \"ID\"");
        Table twins = FakeTable.of("t", "a int, A int, b int");
        assertThat(failure(AMBIGUOUS_COLUMN, () -> aggregate(twins, "--by", "a")))
                .contains("\"a\" and \"A\"");
        assertThat(aggregate(twins, "--by", "b").schema()).hasToString("b int");
        assertThat(failure(AMBIGUOUS_COLUMN, () -> join(ORDERS, USERS, INNER, "id = id")))
                .contains("l.id or r.id");
    }

    private static String joinFailure(ErrorCode code, JoinType type, String on) {
        return failure(code, () -> join(ORDERS, USERS, type, on, "--select", "age"));
    }

    @Test
    void joins() {
        assertThat(joinFailure(UNKNOWN_COLUMN, INNER, "customer_id"))
                .contains("users.parquet has no column", "In --on");
        assertThat(joinFailure(UNKNOWN_COLUMN, INNER, "l.id = r.agee")).contains("Did you mean \"r.age\"?");
        assertThat(joinFailure(TYPE_MISMATCH, INNER, "l.id = r.born")).contains("In --on");
        for (String on : List.of("l.id < r.id", "l.id = 1", "true", "l.id = r.id or day = born", "l.id <=> r.id")) {
            assertThat(joinFailure(UNSUPPORTED, INNER, on)).contains("needs an equality");
        }
        assertThat(joinFailure(UNKNOWN_COLUMN, JoinType.ANTI, "id")).contains("keeps only the left side", "\"age\"");
        assertThat(failure(UNKNOWN_COLUMN, () -> join(ORDERS, USERS, INNER, "id", "--right-where", "note = ''")))
                .contains("In --right-where on users.parquet");
    }

    @Test
    void orders() {
        assertThat(failure(SYNTAX_ERROR, () -> Options.ordered(ORDERS, "--by", "id, 2 desc")))
                .contains("constant", "In --by on orders.parquet, at position 5");
        assertThat(failure(SYNTAX_ERROR, () -> Options.ordered(ORDERS, "--by", "id nulls")))
                .contains("FIRST or LAST");
        assertThat(failure(SYNTAX_ERROR, () -> Options.ordered(ORDERS, "--by", "id descending")))
                .contains("\"descending\"");
        assertThat(failure(UNKNOWN_COLUMN, () -> Options.ordered(ORDERS, "--per", "dya", "--limit", "1")))
                .contains("Did you mean \"day\"?", "In --per");
    }

    @Test
    void nameThatNeedsBackticksIsOffered() {
        Table sheet = FakeTable.of("t", "Unit Price int, a.b int, cost (net) int");
        assertThat(failure(UNKNOWN_COLUMN, () -> aggregate(sheet, "--by", "unit price")))
                .contains("Did you mean `Unit Price`, in backticks?");
        assertThat(failure(UNKNOWN_COLUMN, () -> aggregate(sheet, "--by", "a.b")))
                .contains("Did you mean `a.b`, in backticks?");
        assertThat(failure(UNKNOWN_COLUMN, () -> join(sheet, USERS, INNER, "l.cost = id")))
                .contains("Did you mean `cost (net)`, in backticks?");
    }

    @Test
    void havingNeedsGroups() {
        assertThat(failure(ErrorCode.INVALID_OPTION, () -> aggregate(USERS, "--having", "age > 1")))
                .contains("--where");
    }

    @Test
    void scrambledTextNeverCausesAnInternalError() {
        List<String> pieces = List.of(
                "id",
                "day",
                "note",
                "1",
                "'a'",
                "null",
                "(",
                "(",
                ")",
                ")",
                ",",
                "+",
                "-",
                "*",
                "=",
                "<=>",
                "||",
                ".",
                "div",
                "and",
                "not",
                "in",
                "is",
                "between",
                "like",
                "escape",
                "case",
                "when",
                "then",
                "end",
                "as",
                "cast(",
                "int",
                "sum(",
                "count(",
                "trim(",
                "extract(",
                "from",
                "interval",
                "distinct",
                "tags",
                "max(id)",
                "filter (where",
                "date");
        Random random = new Random(7);
        int planned = 0;
        for (int attempt = 0; attempt < 20_000; attempt++) {
            String text = random.ints(1 + random.nextInt(7), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining(" "));
            try {
                aggregate(ORDERS, "--by", "id", "--agg", text);
                planned++;
            } catch (MillraceException refusal) {
                assertThat(refusal.code().kind()).as(text).isEqualTo(ErrorCode.Kind.USAGE);
            } catch (RuntimeException | AssertionError fault) {
                throw new AssertionError(text, fault);
            }
        }
        assertThat(planned).isGreaterThan(100);
    }
}
