package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import java.util.ArrayList;
import java.util.List;

/** Evaluates expressions over batches, computing each common subexpression once. For one thread. */
public final class Projection {
    private final Compiler compiler = new Compiler();
    private final List<Node> outputs;

    /** Compiles the expressions, whose column references count the columns of the batches to come. */
    public Projection(List<Expr> expressions) {
        outputs = compiler.compileAll(expressions);
    }

    /** One column for each expression. A bare column is passed through as it is. */
    public Batch apply(Batch batch) {
        Frame frame = new Frame(batch, compiler.nodeCount());
        List<Column> columns = new ArrayList<>(outputs.size());
        for (Node output : outputs) {
            columns.add(frame.valueOf(output));
        }
        return new Batch(batch.size(), columns);
    }

    /** Evaluates, once, an expression whose only column is the first. */
    public static Column evaluate(Expr expression, Column input) {
        return new Projection(List.of(expression))
                .apply(new Batch(input.size(), List.of(input)))
                .column(0);
    }
}
