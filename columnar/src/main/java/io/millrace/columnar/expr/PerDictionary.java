package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.core.MillraceException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates an expression over one dictionary-coded column once for each entry, and then only looks rows up. */
final class PerDictionary extends Node {
    /** A dictionary whose results would take more than about this much is left alone. */
    private static final long MAX_RESULT_BYTES = 4L * Batch.TARGET_BYTES;

    private final Expr.Call call;
    private final Node input;
    private final Node perRow;
    private @Nullable BytesColumn dictionary;
    private long rowsSeen;
    private long resultBytesSeen;
    private boolean attempted;
    /** The result for each entry, then that for null. */
    private @Nullable Column results;

    private @Nullable BytesColumn resultDictionary;

    PerDictionary(Expr.Call call, Node input, Node perRow) {
        this.call = call;
        this.input = input;
        this.perRow = perRow;
    }

    @Override
    Column evaluate(Frame frame) {
        if (!(frame.valueOf(input) instanceof DictionaryColumn coded)) {
            return perRow.evaluate(frame);
        }
        Column byEntry = resultsFor(coded);
        if (byEntry == null) {
            Column byRow = perRow.evaluate(frame);
            resultBytesSeen += byRow instanceof BytesColumn text ? text.offsets()[text.size()] - text.offsets()[0] : 0;
            return byRow;
        }
        int size = coded.size();
        int[] codes = coded.codes();
        if (coded.nulls() != null) {
            codes = Arrays.copyOf(codes, size);
            for (int row = 0; row < size; row++) {
                codes[row] = coded.isNull(row) ? coded.dictionary().size() : codes[row];
            }
        }
        if (resultDictionary == null) {
            return byEntry.gather(codes, 0, size);
        }
        boolean[] nulls = new boolean[size];
        boolean anyNull = false;
        for (int row = 0; row < size; row++) {
            nulls[row] = byEntry.isNull(codes[row]);
            anyNull |= nulls[row];
        }
        return new DictionaryColumn(size, codes, resultDictionary, anyNull ? nulls : null);
    }

    @SuppressWarnings("ReferenceEquality") // Dictionaries are shared by identity.
    private @Nullable Column resultsFor(DictionaryColumn coded) {
        BytesColumn entries = coded.dictionary();
        if (entries != dictionary) {
            dictionary = entries;
            rowsSeen = 0;
            resultBytesSeen = 0;
            attempted = false;
            results = null;
            resultDictionary = null;
        }
        rowsSeen += coded.size();
        // Waiting until the rows have cost as much as the entries would bounds the waste on a large dictionary.
        if (!attempted && rowsSeen >= entries.size() && resultBytesSeen <= MAX_RESULT_BYTES) {
            attempted = true;
            results = evaluateEntries(entries);
            if (results != null && call.type().isBytes()) {
                resultDictionary = BytesColumn.flatten(results).withNulls(null);
            }
        }
        return results;
    }

    /** Null if any entry fails: no row may use that one, which only evaluating the rows can tell. */
    private @Nullable Column evaluateEntries(BytesColumn entries) {
        Column withNull = Columns.concat(List.of(entries, Columns.allNull(DataType.BINARY, 1)));
        Compiler compiler = new Compiler(true);
        Node root = compiler.compile(call);
        try {
            return new Frame(new Batch(withNull.size(), List.of(withNull)), compiler.nodeCount()).valueOf(root);
        } catch (MillraceException perhapsUnused) {
            return null;
        }
    }
}
