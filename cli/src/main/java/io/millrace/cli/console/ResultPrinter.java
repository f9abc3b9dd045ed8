package io.millrace.cli.console;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.write.BatchWriters;
import io.millrace.jobs.ResultHandler;
import java.io.IOException;

/** Sends a result to stdout: a table to a terminal, CSV to anything else. */
public final class ResultPrinter implements ResultHandler {
    private final Console console;
    private final boolean outlivesReader;

    /** With {@code outlivesReader}, rows are dropped once the pipe is closed, rather than ending the run. */
    public ResultPrinter(Console console, boolean outlivesReader) {
        this.console = console;
        this.outlivesReader = outlivesReader;
    }

    @Override
    public BatchSink open(Schema schema) throws IOException {
        BatchSink printer =
                console.showsTables() ? new TablePrinter(schema, console) : BatchWriters.csv(console.results(), schema);
        return new BatchSink() {
            @Override
            public void accept(Batch batch) throws IOException {
                whileRead(() -> printer.accept(batch));
            }

            @Override
            public void finish() throws IOException {
                whileRead(printer::finish);
            }
        };
    }

    private void whileRead(Printing printing) throws IOException {
        try {
            if (!console.isAbandoned()) {
                printing.run();
            }
        } catch (IOException e) {
            if (!(outlivesReader && console.isAbandoned())) {
                throw e;
            }
        }
    }

    private interface Printing {
        void run() throws IOException;
    }
}
