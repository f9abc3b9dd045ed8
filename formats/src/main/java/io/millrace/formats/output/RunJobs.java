package io.millrace.formats.output;

import io.millrace.columnar.expr.Expr;
import io.millrace.core.Decision;
import io.millrace.formats.Table;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.layout.Rewrite;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** What a run can do for its publisher. Each folder that a job writes to must not exist yet. */
public interface RunJobs {
    /** Writes the result to the publisher's data folder, and returns its number of rows. */
    long writeResult() throws IOException;

    /** The tables that the result is made from. */
    List<Table> inputs();

    /** Whether the user chose the number of tasks, and with it that of the files. */
    boolean isSizedByUser();

    /** Plans the SQL condition of an option, over a table's columns. */
    Expr condition(Table table, String text, String option);

    /** The number of rows for which a condition is true. */
    long count(Table table, Expr condition) throws IOException;

    /** Writes the rows for which a condition is true, in folders by the partition columns. */
    void copy(Table table, Expr condition, WriteOptions write, List<Integer> partitionColumns, Path folder)
            throws IOException;

    /** Writes each new file into a folder that is named as a partition for its number, and returns the number of rows. */
    long rewrite(Rewrite rewrite, WriteOptions write, Path folder) throws IOException;

    void decided(Decision decision);

    void warning(String message);
}
