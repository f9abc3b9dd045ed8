package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateCall;
import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Turns one mark into the joins that the engine has. */
final class Marks {
    private final Symbols symbols;
    private final Rel.Mark mark;
    private final Set<ColumnRef> rightColumns;

    /** The conditions under which a null is as good as false, and the others. */
    private final List<Expr> certain = new ArrayList<>();

    private final List<Expr> uncertain = new ArrayList<>();
    private Rel rows;

    private Marks(Symbols symbols, Rel.Mark mark) {
        this.symbols = symbols;
        this.mark = mark;
        this.rightColumns = new HashSet<>(mark.right().columns());
        this.rows = mark.left();
        for (Expr condition : mark.conditions()) {
            List<Expr> sides = Terms.argumentsOf("<=>", condition);
            if (sides.isEmpty()) {
                uncertain.add(condition);
            } else {
                certain.addAll(Conditions.conjuncts(sides.get(1).equals(Terms.TRUE) ? sides.get(0) : condition));
            }
        }
    }

    /** The rows of a mark that meet the conditions. Where these demand one value of it, it is a semi or anti join. */
    static Rel expand(Symbols symbols, Rel.Mark mark, List<Expr> conditions) {
        Marks marks = new Marks(symbols, mark);
        Expr value;
        if (conditions.contains(mark.column())) {
            value = marks.keepMatched();
        } else if (conditions.contains(Terms.call("not", mark.column()))) {
            value = marks.keepUnmatched();
        } else {
            value = marks.truth();
        }
        Map<ColumnRef, Expr> values = Rels.passing(mark.left().columns());
        values.put(mark.column(), value);
        return Rels.filter(new Rel.Project(marks.rows, values), conditions);
    }

    private Expr keepMatched() {
        join(JoinType.SEMI, matching());
        return Terms.TRUE;
    }

    private Expr keepUnmatched() {
        Optional<KeyPair> key = plainKey();
        join(JoinType.ANTI, key.isPresent() ? matching() : possiblyMatching());
        if (key.isPresent()) {
            Expr unknown = hasNullPair(key.get());
            rows = Rels.filter(rows, List.of(Terms.call("not", unknown)));
        }
        return Terms.FALSE;
    }

    private void join(JoinType type, List<Expr> conditions) {
        rows = new Rel.Join(rows, conditions.isEmpty() ? firstRow(mark.right()) : mark.right(), type, conditions);
    }

    private static Rel firstRow(Rel rows) {
        return new Rel.Sort(rows, List.of(), Slice.first(1));
    }

    private Expr truth() {
        Expr found = exists(matching());
        if (uncertain.isEmpty()) {
            return found;
        }
        Expr unknown = plainKey().map(this::hasNullPair).orElseGet(() -> exists(possiblyMatching()));
        return Terms.call("case", found, Terms.TRUE, unknown, Terms.nullOf(DataType.BOOLEAN), Terms.FALSE);
    }

    private List<Expr> matching() {
        return Rels.concat(certain, uncertain);
    }

    private List<Expr> possiblyMatching() {
        return Rels.concat(
                certain,
                uncertain.stream()
                        .map(test -> Terms.call("not", Terms.call("<=>", test, Terms.FALSE)))
                        .toList());
    }

    /** The subquery's side and the other of an IN over one column that is the same for all rows. */
    private Optional<KeyPair> plainKey() {
        return certain.isEmpty() && uncertain.size() == 1
                ? KeyPair.of(uncertain.get(0), rightColumns)
                : Optional.empty();
    }

    /** Whether comparing with some row of the subquery gives null. Two counts tell that without a join on a key. */
    private Expr hasNullPair(KeyPair key) {
        Computed computed = new Computed(symbols, mark.right());
        ColumnRef all = symbols.fresh("count(*)", DataType.BIGINT);
        ColumnRef known = symbols.fresh("count(" + key.left() + ")", DataType.BIGINT);
        Map<ColumnRef, AggregateCall> counts = new LinkedHashMap<>();
        counts.put(all, new AggregateCall("count", List.of()));
        counts.put(known, new AggregateCall("count", List.of(computed.column(key.left()))));
        rows = new Rel.Join(rows, new Rel.Aggregate(computed.added(), List.of(), counts), JoinType.INNER, List.of());
        Expr nullSought = Terms.call("and", Terms.call(">", all, Terms.integer(0)), Terms.call("is_null", key.right()));
        return Terms.call("or", Terms.call(">", all, known), nullSought);
    }

    /** Joins each row to at most one other, and returns whether there was one. */
    private Expr exists(List<Expr> conditions) {
        List<Expr> shared = new ArrayList<>(conditions);
        Rel right = Rels.filter(mark.right(), Conditions.take(shared, each -> Terms.readsOnly(each, rightColumns)));
        List<KeyPair> keys = shared.stream()
                .flatMap(each -> KeyPair.of(each, rightColumns).stream())
                .toList();
        if (keys.size() == shared.size()) {
            Computed computed = new Computed(symbols, right);
            List<ColumnRef> columns =
                    keys.stream().map(key -> computed.column(key.left())).toList();
            Rel distinct = keys.isEmpty()
                    ? firstRow(right)
                    : new Rel.Aggregate(
                            computed.added(), columns.stream().distinct().toList(), Map.of());
            return found(
                    distinct, columns, "=", keys.stream().map(KeyPair::right).toList());
        }
        Set<ColumnRef> read = Terms.columns(shared);
        read.removeAll(rightColumns);
        List<ColumnRef> sought = List.copyOf(read);
        sought.forEach(column -> Keys.requireFlat(column, "a correlated subquery", SqlParserPos.ZERO));
        Rel matched = new Rel.Join(new Rel.Aggregate(mark.left(), sought, Map.of()), right, JoinType.SEMI, shared);
        return found(matched, sought, "<=>", sought);
    }

    private Expr found(Rel distinct, List<ColumnRef> keys, String equality, List<? extends Expr> sought) {
        List<ColumnRef> renamed = symbols.freshFor(keys);
        Map<ColumnRef, Expr> values = Rels.pairing(renamed, keys);
        ColumnRef flag = symbols.fresh("match", DataType.BOOLEAN);
        values.put(flag, Terms.TRUE);
        List<Expr> conditions = IntStream.range(0, keys.size())
                .mapToObj(key -> Terms.call(equality, sought.get(key), renamed.get(key)))
                .toList();
        rows = new Rel.Join(rows, new Rel.Project(distinct, values), JoinType.LEFT, conditions);
        return Terms.call("is_not_null", flag);
    }
}
