package io.millrace.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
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

/** Turns each column of a batch into UTF-8 text: what a cast to string gives, and hexadecimal for binary. */
final class TextColumns {
    private final Schema schema;
    private final Projection casts;

    TextColumns(Schema schema) {
        this.schema = schema;
        List<Expr> texts = new ArrayList<>();
        for (int i = 0; i < schema.size(); i++) {
            Field field = schema.field(i);
            Expr column = new Expr.ColumnRef(i, field.name(), field.type());
            texts.add(field.type().isBytes() ? column : Expressions.cast(column, DataType.STRING));
        }
        casts = new Projection(texts);
    }

    BytesColumn[] apply(Batch batch) {
        Batch cast = casts.apply(batch);
        BytesColumn[] texts = new BytesColumn[schema.size()];
        for (int i = 0; i < texts.length; i++) {
            BytesColumn column = BytesColumn.flatten(cast.column(i));
            texts[i] = schema.field(i).type().kind() == DataType.Kind.BINARY ? hex(column) : column;
        }
        return texts;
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
