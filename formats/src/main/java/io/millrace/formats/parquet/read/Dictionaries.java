package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.RowFilter;
import io.millrace.columnar.type.DataType;
import io.millrace.core.MillraceException;
import io.millrace.formats.MalformedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Looks constants up in the dictionary of a chunk that stores no value outside it. */
final class Dictionaries {
    private Dictionaries() {}

    /** False only if the chunk holds none of the constants, which have the table's type. */
    static boolean mayHold(OpenFile file, Chunk chunk, DataType type, List<Expr.Literal> constants) throws IOException {
        PageReader pages = new PageReader(file, chunk, chunk.values(), 0, new PageBuffers());
        Column entries;
        try {
            if (!pages.findDictionary()) {
                return true;
            }
            entries = ValueDecoder.entriesOf(chunk.column(), pages.loadDictionary());
        } catch (RuntimeException e) {
            throw file.version().corrupt("column \"" + chunk.column().name() + "\"", pages.offset(), e);
        }
        List<Expr> operands = new ArrayList<>(constants);
        operands.add(0, new Expr.ColumnRef(0, chunk.column().name(), type));
        try {
            Batch values = new Batch(entries.size(), List.of(new Conversion(chunk.column(), type).apply(entries)));
            return new RowFilter(Expressions.call("in", operands)).select(values).length > 0;
        } catch (MalformedException | MillraceException outOfRange) {
            return true;
        }
    }
}
