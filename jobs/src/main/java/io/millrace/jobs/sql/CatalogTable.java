package io.millrace.jobs.sql;

import io.millrace.columnar.type.Field;
import io.millrace.core.ErrorCode;
import io.millrace.formats.Table;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** An input as Calcite sees it, under an alias. */
final class CatalogTable extends AbstractTable {
    private final String alias;
    private final Table table;
    private final List<String> columnNames;

    CatalogTable(String alias, Table table) {
        this.alias = alias;
        this.table = table;
        // A file may have names that are empty or repeated, which Calcite cannot address.
        Set<String> names = new LinkedHashSet<>();
        for (String name : table.schema().names()) {
            String unique = name;
            while (unique.isEmpty() || !names.add(unique)) {
                unique += "_";
            }
        }
        this.columnNames = List.copyOf(names);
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
        List<Scope.Entry> entries = new ArrayList<>();
        for (String name : table.schema().names()) {
            int column = entries.size();
            entries.add(new Scope.Entry(
                    name, new Scope.Origin(alias, name), false, position -> reference(column, position)));
        }
        return new Scope(table.name(), entries);
    }

    private SqlNode reference(int column, SqlParserPos position) {
        Field field = table.schema().field(column);
        if (field.type().isNested()) {
            throw new Problem(
                    ErrorCode.UNSUPPORTED,
                    position,
                    "The column \"" + field.name() + "\" of " + table.name() + " has the nested type " + field.type()
                            + ", which is not supported. Name the other columns with --select.");
        }
        return new SqlIdentifier(List.of(alias, columnNames.get(column)), position);
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
        return factory.createStructType(
                table.schema().types().stream().map(Types::toCalcite).toList(), columnNames);
    }
}
