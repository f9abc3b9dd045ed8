package io.millrace.formats.write;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.DeclaredColumn;
import io.millrace.formats.Widening;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.parquet.write.ParquetBatchWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Writes a Parquet file of a table whose log declares the columns: in its order, with its types, names and ids. */
final class DeclaredWriter implements BatchSink {
    private final Schema source;
    private final List<DeclaredColumn> declared;
    private final int[] positions;
    private final Projection casts;
    private final BatchSink file;

    DeclaredWriter(OutputStream out, Schema source, WriteOptions write, long memoryBytes) {
        this.source = source;
        this.declared = write.declared();
        DataType declaredRow = DeclaredColumn.schema(declared).asStruct();
        DataType sourceRow = source.asStruct();
        positions = new int[declared.size()];
        List<Expr> values = new ArrayList<>();
        for (int column = 0; column < source.size(); column++) {
            values.add(new Expr.ColumnRef(
                    column, source.field(column).name(), source.field(column).type()));
        }
        for (int column = 0; column < positions.length; column++) {
            int position = Widening.counterpart(declaredRow, column, sourceRow);
            positions[column] = position;
            if (position >= 0 && !declared.get(column).type().isNested()) {
                values.set(
                        position,
                        Expressions.cast(
                                values.get(position), declared.get(column).type()));
            }
        }
        casts = new Projection(values);
        List<Integer> ids = DeclaredColumn.withFields(declared).stream()
                .map(DeclaredColumn::id)
                .toList();
        file = new ParquetBatchWriter(
                out,
                DeclaredColumn.storedSchema(declared),
                ids.contains(DeclaredColumn.NO_ID) ? List.of() : ids,
                write.codec(),
                memoryBytes);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        Batch cast = casts.apply(batch);
        List<Column> columns = new ArrayList<>();
        for (int position : positions) {
            DeclaredColumn target = declared.get(columns.size());
            Column values = position < 0 ? Columns.allNull(target.type(), batch.size()) : cast.column(position);
            if (position >= 0 && target.type().isNested()) {
                values = Widening.apply(values, source.field(position).type(), target.type());
            }
            checkNulls(target, target.name(), values, batch.size());
            columns.add(values);
        }
        file.accept(new Batch(batch.size(), columns));
    }

    private static void checkNulls(DeclaredColumn target, String path, Column values, int size) {
        for (int row = 0; target.required() && values.nulls() != null && row < size; row++) {
            if (values.isNull(row)) {
                throw target.nullRefused(path);
            }
        }
        if (values instanceof NestedColumn nested) {
            for (int child = 0; child < target.children().size(); child++) {
                DeclaredColumn part = target.children().get(child);
                checkNulls(part, path + "." + part.name(), nested.children().get(child), nested.offsets()[size]);
            }
        }
    }

    @Override
    public void finish() throws IOException {
        file.finish();
    }
}
