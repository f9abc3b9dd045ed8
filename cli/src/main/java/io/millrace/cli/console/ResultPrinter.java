package io.millrace.cli.console;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.FileFormat;
import io.millrace.formats.write.BatchWriters;
import io.millrace.jobs.ResultHandler;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Sends a result to stdout: CSV or JSON Lines if asked for, else a table to a terminal and CSV to anything else. */
public final class ResultPrinter implements ResultHandler {
    private final Console console;
    private final @Nullable FileFormat format;
    private final boolean outlivesReader;

    /** With {@code outlivesReader}, rows are dropped once the pipe is closed, rather than ending the run. */
    public ResultPrinter(Console console, @Nullable FileFormat format, boolean outlivesReader) {
        this.format = format;
        this.console = console;
        this.outlivesReader = outlivesReader;
    }

    @Override
    public BatchSink open(Schema schema) throws IOException {
        BatchSink printer = printer(schema);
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

    private BatchSink printer(Schema schema) {
        if (format == FileFormat.JSONL) {
            return BatchWriters.jsonLines(console.results(), schema);
        }
        return format == null && console.showsTables()
                ? new TablePrinter(schema, console)
                : BatchWriters.csv(console.results(), schema);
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
