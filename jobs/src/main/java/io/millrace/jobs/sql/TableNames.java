package io.millrace.jobs.sql;

import io.millrace.formats.Table;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The tables that a query may name. */
public interface TableNames {
    /** Opens the table of a name whose parts are joined by dots. Letter case does not matter. */
    Optional<Table> open(String name) throws IOException;

    /** The names to offer when one is wrong. */
    List<String> names();
}
