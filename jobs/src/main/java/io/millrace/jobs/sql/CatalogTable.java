package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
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

/** A source of rows as Calcite sees it, under an alias: an input, or the constants of VALUES. */
final class CatalogTable extends AbstractTable {
    private final String alias;
    private final String name;
    private final Schema schema;
    private final Function<List<Expr.ColumnRef>, Rel> reader;

    CatalogTable(String alias, Table table) {
        this(alias, table.name(), table.schema(), columns -> new Rel.Read(table, columns));
    }

    private CatalogTable(String alias, String name, Schema schema, Function<List<Expr.ColumnRef>, Rel> reader) {
        this.alias = alias;
        this.name = name;
        this.schema = schema;
        this.reader = reader;
    }

    /** Rows of equal length. The columns are named as in Spark. */
    static CatalogTable ofRows(String alias, List<List<Expr>> rows) {
        List<Field> fields = new ArrayList<>();
        while (fields.size() < rows.get(0).size()) {
            List<DataType> types = rows.stream()
                    .map(row -> row.get(fields.size()).type())
                    .distinct()
                    .toList();
            String name = "col" + (fields.size() + 1);
            fields.add(new Field(
                    name,
                    Types.common(types)
                            .orElseThrow(() -> new MillraceException(
                                    ErrorCode.TYPE_MISMATCH,
                                    "The values of " + name + " have no type in common: " + types
                                            + ". Cast them to one."))));
        }
        List<List<Expr>> typed = rows.stream()
                .map(row -> IntStream.range(0, fields.size())
                        .mapToObj(column -> Expressions.cast(
                                row.get(column), fields.get(column).type()))
                        .toList())
                .toList();
        return new CatalogTable(alias, "VALUES", new Schema(fields), columns -> new Rel.Values(typed, columns));
    }

    String alias() {
        return alias;
    }

    /** For messages. */
    String name() {
        return name;
    }

    /** The table as it stands in a FROM clause. */
    SqlNode rows() {
        return new SqlIdentifier(alias, SqlParserPos.ZERO);
    }

    /** The columns under the file's own names. */
    Scope scope() {
        return Scope.numbered(name, alias, schema.names());
    }

    /** The same columns, which also answer to the alias, as in {@code l.id}. */
    Scope sideScope() {
        return new Scope(name, scope().as(alias).entries());
    }

    Rel read(Symbols symbols) {
        return reader.apply(schema.fields().stream()
                .map(field -> symbols.fresh(field.name(), field.type()))
                .toList());
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
        return factory.createStructType(
                schema.types().stream().map(Types::toCalcite).toList(),
                IntStream.range(0, schema.size())
                        .mapToObj(column -> ColumnNames.numbered(
                                column, schema.field(column).name()))
                        .toList());
    }
}
