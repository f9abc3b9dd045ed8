package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.Spelling;
import io.millrace.formats.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** What all the parts of one query share while they are bound. */
final class Statement {
    /** Each use of a WITH query is a copy of it, so a short text can stand for a vast plan. */
    private static final int MOST_SOURCES = 5000;

    private final FragmentParser parser;
    private final TableNames tableNames;
    private final Parameters parameters;
    private final AggregateCatalog aggregates = new AggregateCatalog(List.of());
    private final Map<String, Table> opened = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<CatalogTable> tables = new ArrayList<>();
    private final LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MICROS);
    private int aliases;

    Statement(FragmentParser parser, TableNames tableNames, Parameters parameters) {
        this.parser = parser;
        this.tableNames = tableNames;
        this.parameters = parameters;
    }

    FragmentParser parser() {
        return parser;
    }

    Parameters parameters() {
        return parameters;
    }

    AggregateCatalog aggregates() {
        return aggregates;
    }

    List<CatalogTable> tables() {
        return tables;
    }

    Expr.Literal now() {
        return new Expr.Literal(now, DataType.TIMESTAMP);
    }

    @Nullable
    Lifted liftedAt(SqlNode node) {
        return node instanceof SqlDynamicParam parameter ? parser.lifted().get(parameter.getIndex()) : null;
    }

    /** A name by which Calcite knows one source of rows. No two are alike, so it cannot resolve a name differently. */
    String newAlias() {
        if (++aliases > MOST_SOURCES) {
            throw new Problem(
                    ErrorCode.UNSUPPORTED,
                    SqlParserPos.ZERO,
                    "The query reads over " + MOST_SOURCES + " tables and subqueries, counting each use of a WITH query"
                            + " anew. Store a part of it with -o first.");
        }
        return "t" + aliases;
    }

    CatalogTable table(SqlIdentifier name, Collection<String> otherNames) {
        String text = String.join(".", name.names);
        Table table = opened.computeIfAbsent(
                text,
                unused -> open(text).orElseThrow(() -> {
                    List<String> known = Rels.concat(otherNames, tableNames.names());
                    return new Problem(
                            ErrorCode.UNKNOWN_TABLE,
                            name.getParserPosition(),
                            "There is no table \"" + text + "\"."
                                    + Spelling.didYouMean(text, known)
                                            .orElse(
                                                    " Name one with --table NAME=PATH or in the catalog, and use that name here."
                                                            + (known.isEmpty()
                                                                    ? ""
                                                                    : "\nThe tables are " + Suggestions.listed(known)
                                                                            + ".")));
                }));
        return add(new CatalogTable(newAlias(), table));
    }

    CatalogTable add(CatalogTable table) {
        tables.add(table);
        return table;
    }

    private Optional<Table> open(String name) {
        try {
            return tableNames.open(name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
