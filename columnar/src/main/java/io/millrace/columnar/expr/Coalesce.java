package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.type.DataType;
import java.util.List;

/** COALESCE: an argument is evaluated only on the rows that are still null. */
final class Coalesce extends Node {
    private final DataType type;
    private final List<Node> arguments;

    Coalesce(DataType type, List<Node> arguments) {
        this.type = type;
        this.arguments = arguments;
    }

    @Override
    Column evaluate(Frame frame) {
        int count = frame.size();
        Patchwork result = new Patchwork(type, count);
        int[] open = Columns.range(0, count);
        for (int argument = 0; argument < arguments.size() && count > 0; argument++) {
            Column part = frame.subset(open, count).valueOf(arguments.get(argument));
            result.put(open, part);
            count = 0;
            for (int i = 0; i < part.size(); i++) {
                open[count] = open[i];
                count += part.isNull(i) ? 1 : 0;
            }
        }
        return result.build();
    }
}
