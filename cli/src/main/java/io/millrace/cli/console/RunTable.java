package io.millrace.cli.console;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.history.RunSummary;
import io.millrace.history.Shown;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** Prints runs as any result is printed: a table on a terminal, and CSV elsewhere. */
public final class RunTable {
    private static final List<Heading> HEADINGS = List.of(
            new Heading("id", DataType.STRING, RunSummary::id),
            new Heading("started", DataType.STRING, run -> Shown.time(run.started())),
            new Heading("status", DataType.STRING, run -> Shown.of(run.status())),
            new Heading("millis", DataType.BIGINT, RunSummary::millis),
            new Heading("rows_written", DataType.BIGINT, RunSummary::rowsWritten),
            new Heading("user", DataType.STRING, RunSummary::user),
            new Heading("name", DataType.STRING, RunSummary::name),
            new Heading("tags", DataType.STRING, RunSummary::tags));

    private record Heading(String name, DataType type, Function<RunSummary, Object> value) {}

    private RunTable() {}

    public static void print(List<RunSummary> runs, Console console) throws IOException {
        Schema schema = new Schema(HEADINGS.stream()
                .map(heading -> new Field(heading.name(), heading.type()))
                .toList());
        BatchSink printer = new ResultPrinter(console, null, false).open(schema);
        if (!runs.isEmpty()) {
            printer.accept(new Batch(
                    runs.size(),
                    HEADINGS.stream()
                            .map(heading -> Values.column(
                                    heading.type(),
                                    runs.stream().map(heading.value()).toList()))
                            .toList()));
        }
        printer.finish();
    }
}
