package io.millrace.jobs.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Values;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DuckDbAgreementTest {
    private static final List<String> KEYS = List.of(
            "l.i = r.i", "r.b = l.i", "l.d = r.w", "l.s = r.t and l.p = r.p", "l.j % 3 = r.j % 3", "l.day = r.day");
    private static final List<String> ON_RIGHT = List.of(
            "r.i > 0", "r.s is null", "r.day is not null", "coalesce(r.j, 1) = 1", "r.p", "r.t like 'a%'", "r.x < 1e0");
    private static final List<String> OTHERS = List.of(
            "l.i in (1, 2, 3)",
            "l.s >= 'a'",
            "l.day is null",
            "not l.p",
            "l.j < r.j",
            "(l.p or r.p)",
            "l.i = r.j",
            "false",
            "null",
            "(l.j <> 0 and 6 / l.j > 1)",
            "(r.j <> 0 and 6 / r.j > 1)",
            "l.d = 1");

    private final Random random = new Random(20);

    @Test
    void expressionsGiveTheSameValues() throws SQLException {
        try (RandomRows data = new RandomRows()) {
            Table table = data.create("t", RandomSql.COLUMNS, 60, random);
            Batch all = data.batch(table);
            RandomSql generator = new RandomSql(random);
            List<String> differences = new ArrayList<>();
            int compared = 0;
            for (int attempt = 0; attempt < 1200; attempt++) {
                RandomSql.Sql sql = generator.any(1 + attempt % 3);
                PlanNode plan = Options.aggregate(table, "--select", sql.spark() + " as v");
                List<List<String>> expected = data.query(
                        "SELECT try(" + sql.duck() + "), try([" + sql.duck() + "]) IS NULL FROM t ORDER BY id");
                // Row by row first, so that one overflow does not hide the other rows.
                List<Integer> sound = new ArrayList<>();
                for (int row = 0; row < all.size(); row++) {
                    boolean failsThere = Boolean.parseBoolean(expected.get(row).get(1));
                    Optional<List<String>> value = values(plan, all, List.of(row));
                    if (value.isPresent() && !failsThere) {
                        sound.add(row);
                    } else if (!failsThere && !isUnsettled(sql)) {
                        differences.add(sql.spark() + " fails only here, on "
                                + Values.rows(table.schema().types(), all).get(row));
                        break;
                    }
                }
                List<String> wanted =
                        sound.stream().map(row -> expected.get(row).get(0)).toList();
                List<String> found = values(plan, all, sound).orElseThrow();
                if (!found.equals(wanted)) {
                    differences.add(sql.spark() + " gives\n" + found + " for\n" + wanted);
                }
                compared += sound.size();
            }
            assertThat(differences).isEmpty();
            assertThat(compared).isGreaterThan(60_000);
        }
    }

    /** Whether the engines may disagree on which operands are evaluated at all, and so on what overflows. */
    private static boolean isUnsettled(RandomSql.Sql sql) {
        return Pattern.compile("null|case|coalesce| and | or | in ")
                .matcher(sql.spark())
                .find();
    }

    /** Empty if the arithmetic overflows. */
    private static Optional<List<String>> values(PlanNode plan, Batch all, List<Integer> rows) {
        Batch some = all.gather(rows.stream().mapToInt(row -> row).toArray(), 0, rows.size());
        try {
            return Optional.of(Interpreter.rows(plan, table -> some).stream()
                    .map(row -> RandomRows.text(row.get(0)))
                    .toList());
        } catch (MillraceException failure) {
            assertThat(failure.code()).isEqualTo(ErrorCode.ARITHMETIC_OVERFLOW);
            return Optional.empty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void pushedDownConditionsKeepTheRowsOfAJoin(JoinType type) throws SQLException {
        try (RandomRows data = new RandomRows()) {
            Table left = data.create("a", RandomSql.COLUMNS, 40, random);
            Table right = data.create("c", RandomSql.COLUMNS, 30, random);
            String keys = type.returnsPairs() ? "l.id, r.s, l.i, r.i" : "l.id, l.s, l.i";
            int rowsCompared = 0;
            for (int attempt = 0; attempt < 200; attempt++) {
                String on = pick(KEYS) + " and " + condition() + " and " + condition();
                String where = visible(type, condition()) + " and " + visible(type, condition());
                String rightWhere = pickOrTrue(ON_RIGHT);
                String having = visible(type, pickOrTrue(List.of("l.i > 0", "r.s is null", "r.i < 3", "count(*) > 1")));
                PlanNode plan = Options.join(
                        left,
                        right,
                        type,
                        on,
                        "--right-where",
                        rightWhere,
                        "--where",
                        where,
                        "--by",
                        keys,
                        "--agg",
                        "count(*)",
                        "--having",
                        having);
                String filtered = "(FROM c r WHERE " + rightWhere + ") r";
                String rows = type.returnsPairs()
                        ? "a l " + type + " JOIN " + filtered + " ON " + on + " WHERE "
                        : "a l WHERE " + (type == JoinType.ANTI ? "NOT " : "") + "EXISTS (FROM " + filtered + " WHERE "
                                + on + ") AND ";
                String sql = "SELECT " + keys + ", count(*) FROM " + rows + where + " GROUP BY ALL HAVING " + having;
                List<List<String>> found = data.run(plan);
                assertThat(found).as(sql).containsExactlyInAnyOrderElementsOf(data.query(sql));
                rowsCompared += found.size();
            }
            assertThat(rowsCompared).isGreaterThan(300);
        }
    }

    @ParameterizedTest
    @EnumSource
    void sharedKeysAreThoseOfUsing(JoinType type) throws SQLException {
        try (RandomRows data = new RandomRows()) {
            Table left = data.create("a", "i int, s string", 20, random);
            Table right = data.create("c", "i bigint, s string", 20, random);
            String select = "i, s, l.i as li, l.id" + (type.returnsPairs() ? ", r.i as ri, r.id as rid" : "");
            for (String where : List.of("true", "i > 0", "i is null", "l.i is null", "l.i < 3", "s <> 'a'")) {
                for (String on : List.of("i, s", "s, i, i")) {
                    PlanNode plan = Options.join(left, right, type, on, "--where", where, "--select", select);
                    String sql = "SELECT " + select + " FROM a l " + type + " JOIN c r USING (i, s) WHERE " + where;
                    assertThat(data.run(plan)).as(sql).containsExactlyInAnyOrderElementsOf(data.query(sql));
                }
            }
        }
    }

    /** After a semi or anti join, the same condition on the left side. */
    private static String visible(JoinType type, String condition) {
        return type.returnsPairs() ? condition : condition.replaceAll("\\br\\.", "l.");
    }

    private String condition() {
        return pickOrTrue(random.nextBoolean() ? ON_RIGHT : OTHERS);
    }

    private String pickOrTrue(List<String> conditions) {
        return random.nextBoolean() ? "true" : pick(conditions);
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
