package io.millrace.formats.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;

/** Turns each column of a batch into UTF-8 text: hexadecimal for binary, JSON for nested values, else as a cast does. */
public final class TextColumns {
    private final Schema schema;
    private final List<Projection> texts = new ArrayList<>();

    public TextColumns(Schema schema) {
        this(schema, TextColumns::text);
    }

    private TextColumns(Schema schema, UnaryOperator<Expr> spelling) {
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < schema.size(); i++) {
            Field field = schema.field(i);
            Expr spelled = spelling.apply(new Expr.ColumnRef(0, field.name(), field.type()));
            texts.add(new Projection(List.of(spelled)));
            fields.add(new Field(field.name(), spelled.type()));
        }
        this.schema = new Schema(fields);
    }

    /** Spells every value as JSON instead. */
    static TextColumns json(Schema schema) {
        return new TextColumns(schema, TextColumns::toJson);
    }

    private static Expr text(Expr value) {
        DataType type = value.type();
        return type.isBytes() ? value : type.isNested() ? toJson(value) : Expressions.cast(value, DataType.STRING);
    }

    private static Expr toJson(Expr value) {
        return Expressions.call("to_json", List.of(value));
    }

    /** Nulls stay null. */
    public BytesColumn[] apply(Batch batch) {
        BytesColumn[] columns = new BytesColumn[schema.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = apply(i, batch.column(i));
        }
        return columns;
    }

    BytesColumn apply(int column, Column values) {
        BytesColumn text = BytesColumn.flatten(texts.get(column)
                .apply(new Batch(values.size(), List.of(values)))
                .column(0));
        return schema.field(column).type().kind() == DataType.Kind.BINARY ? hex(text) : text;
    }

    private static BytesColumn hex(BytesColumn binary) {
        int[] offsets = binary.offsets();
        int[] doubled = new int[binary.size() + 1];
        for (int row = 0; row < doubled.length; row++) {
            doubled[row] = Columns.checkLength(2L * (offsets[row] - offsets[0]));
        }
        String digits = HexFormat.of().withUpperCase().formatHex(binary.bytes(), offsets[0], offsets[binary.size()]);
        return new BytesColumn(binary.size(), digits.getBytes(UTF_8), doubled, binary.nulls());
    }
}
