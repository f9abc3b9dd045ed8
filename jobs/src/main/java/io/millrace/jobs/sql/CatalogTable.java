package io.millrace.jobs.sql;

import io.millrace.formats.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** An input as Calcite sees it, under an alias. */
final class CatalogTable extends AbstractTable {
    private final String alias;
    private final Table table;
    private final List<String> columnNames;

    CatalogTable(String alias, Table table) {
        this.alias = alias;
        this.table = table;
        List<String> names = table.schema().names();
        this.columnNames = IntStream.range(0, names.size())
                .mapToObj(column -> ColumnNames.numbered(column, names.get(column)))
                .toList();
    }

    String alias() {
        return alias;
    }

    Table table() {
        return table;
    }

    /** The table as it stands in a FROM clause. */
    SqlNode rows() {
        return new SqlIdentifier(alias, SqlParserPos.ZERO);
    }

    /** The columns under the file's own names. */
    Scope scope() {
        return scope(name -> null);
    }

    /** The same columns, which also answer to the alias, as in {@code l.id}. */
    Scope sideScope() {
        return scope(name -> new Scope.Origin(alias, name));
    }

    private Scope scope(Function<String, Scope.@Nullable Origin> origin) {
        List<Scope.Entry> entries = new ArrayList<>();
        for (String name : table.schema().names()) {
            List<String> parts = List.of(alias, columnNames.get(entries.size()));
            entries.add(
                    new Scope.Entry(name, origin.apply(name), false, position -> new SqlIdentifier(parts, position)));
        }
        return new Scope(table.name(), entries);
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
        return factory.createStructType(
                table.schema().types().stream().map(Types::toCalcite).toList(), columnNames);
    }
}
