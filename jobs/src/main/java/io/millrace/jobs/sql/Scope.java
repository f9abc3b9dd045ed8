package io.millrace.jobs.sql;

import io.millrace.core.ErrorCode;
import io.millrace.core.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a clause may name.
 *
 * @param owner what has these columns, for messages
 * @param fallback where to look for a name that is not here
 */
record Scope(String owner, List<Entry> entries, @Nullable Scope fallback) {
    /** Where a join's column comes from, as in {@code r.name}. */
    record Origin(String side, String name) {
        @Override
        public String toString() {
            return side + "." + name;
        }
    }

    /**
     * A column.
     *
     * @param hidden whether {@code *} leaves it out. It also yields its bare name to a column that is not hidden
     * @param reference makes the node that reads it, given the position of the name
     */
    record Entry(String name, @Nullable Origin origin, boolean hidden, Function<SqlParserPos, SqlNode> reference) {}

    Scope(String owner, List<Entry> entries) {
        this(owner, entries, null);
    }

    Scope orElse(Scope other) {
        return new Scope(owner, entries, fallback == null ? other : fallback.orElse(other));
    }

    /** The columns of a table or subquery that Calcite knows by this alias, and by {@link ColumnNames}. */
    static Scope numbered(String owner, String alias, List<String> names) {
        List<Entry> entries = new ArrayList<>();
        for (String name : names) {
            List<String> parts = List.of(alias, ColumnNames.numbered(entries.size(), name));
            entries.add(new Entry(name, null, false, position -> new SqlIdentifier(parts, position)));
        }
        return new Scope(owner, entries);
    }

    /** The same columns, which also answer to the user's alias, as in {@code l.id}. */
    Scope as(String alias) {
        return new Scope(
                alias,
                entries.stream()
                        .map(entry ->
                                new Entry(entry.name, new Origin(alias, entry.name), entry.hidden, entry.reference))
                        .toList());
    }

    boolean has(SqlIdentifier name) {
        return IntStream.rangeClosed(1, Math.min(2, name.names.size()))
                .anyMatch(length -> find(name, name.names.subList(0, length)) != null);
    }

    /** A column, or a field within one. In {@code l.a}, a side's column comes before a field of a column "l". */
    Entry resolve(SqlIdentifier name) {
        for (int length = Math.min(2, name.names.size()); length > 0; length--) {
            Entry found = find(name, name.names.subList(0, length));
            if (found != null) {
                for (String field : name.names.subList(length, name.names.size())) {
                    found = field(found, field);
                }
                return found;
            }
        }
        throw unknown(name);
    }

    private @Nullable Entry find(SqlIdentifier name, List<String> parts) {
        List<Entry> found = new ArrayList<>();
        for (Entry entry : entries) {
            if (matches(entry, parts)) {
                found.add(entry);
            }
        }
        if (found.size() == 1) {
            return found.get(0);
        }
        if (found.stream().anyMatch(entry -> !entry.hidden)) {
            found = found.stream().filter(entry -> !entry.hidden).toList();
        }
        if (found.stream().skip(1).anyMatch(differsFrom(found))) {
            throw ambiguous(name, found);
        }
        if (!found.isEmpty()) {
            return found.get(0);
        }
        return fallback == null ? null : fallback.find(name, parts);
    }

    /** A column that is listed twice is not ambiguous. */
    private static Predicate<Entry> differsFrom(List<Entry> found) {
        return other -> !other.reference
                .apply(SqlParserPos.ZERO)
                .equalsDeep(found.get(0).reference.apply(SqlParserPos.ZERO), Litmus.IGNORE);
    }

    private static Entry field(Entry struct, String name) {
        return new Entry(
                name, null, false, position -> ScalarOperator.field(struct.reference.apply(position), name, position));
    }

    /** The columns of {@code *} or {@code side.*}. */
    List<Entry> expand(SqlIdentifier star) {
        if (star.names.size() == 1) {
            return entries.stream().filter(entry -> !entry.hidden).toList();
        }
        String side = String.join(".", star.skipLast(1).names);
        List<Entry> found =
                entries.stream().filter(entry -> isOfSide(entry, side)).toList();
        if (found.isEmpty()) {
            throw new Problem(
                    ErrorCode.UNKNOWN_COLUMN,
                    star.getParserPosition(),
                    owner + " has no columns \"" + side + ".*\". Use *, or the alias of a table, such as l.* in a join."
                            + " Name the fields of a struct one by one.");
        }
        return found;
    }

    private static boolean isOfSide(Entry entry, String side) {
        return entry.origin != null && entry.origin.side.equalsIgnoreCase(side);
    }

    private static boolean matches(Entry entry, List<String> parts) {
        if (parts.size() == 1) {
            return entry.name.equalsIgnoreCase(parts.get(0));
        }
        return entry.origin != null
                && entry.origin.side.equalsIgnoreCase(parts.get(0))
                && entry.origin.name.equalsIgnoreCase(parts.get(1));
    }

    private Problem ambiguous(SqlIdentifier name, List<Entry> found) {
        Origin first = found.get(0).origin;
        Origin second = found.get(1).origin;
        String detail = first != null && second != null && !first.side.equals(second.side)
                ? "Both sides have a column \"" + first.name + "\". Write " + first + " or " + second + "."
                : owner + " has the columns \"" + found.get(0).name + "\" and \"" + found.get(1).name
                        + "\", and names ignore case. Rename one of them where they come from.";
        return new Problem(ErrorCode.AMBIGUOUS_COLUMN, name.getParserPosition(), detail);
    }

    private Problem unknown(SqlIdentifier name) {
        List<Entry> visible = new ArrayList<>(entries);
        for (Scope next = fallback; next != null; next = next.fallback) {
            visible.addAll(next.entries);
        }
        boolean bySide = !name.isSimple() && entries.stream().anyMatch(entry -> isOfSide(entry, name.names.get(0)));
        List<String> names = visible.stream()
                .map(entry -> bySide && entry.origin != null ? entry.origin.toString() : entry.name)
                .distinct()
                .toList();
        String typed = String.join(".", name.names);
        List<String> plainNames = visible.stream().map(Entry::name).toList();
        String advice = Suggestions.needsBackticks(bySide ? typed.substring(typed.indexOf('.') + 1) : typed, plainNames)
                .or(() -> Spelling.didYouMean(bySide ? typed : Util.last(name.names), names))
                .orElse("\nIts columns are " + Suggestions.listed(names) + "."
                        + (name.isSimple() ? Suggestions.insteadOfColumn(typed) : ""));
        return new Problem(
                ErrorCode.UNKNOWN_COLUMN,
                name.getParserPosition(),
                owner + " has no column \"" + typed + "\"." + advice);
    }
}
