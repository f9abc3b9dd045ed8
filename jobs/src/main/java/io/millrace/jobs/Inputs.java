package io.millrace.jobs;

import io.millrace.formats.ReadOptions;
import io.millrace.formats.Table;
import io.millrace.formats.Tables;
import io.millrace.jobs.internal.BadRecordLimit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Opens the tables of one run, and remembers where they are. */
final class Inputs {
    /** What the user said about all inputs. */
    record Choices(ReadOptions options, @Nullable Path catalog, BadRecordLimit badRecords) {}

    private final Configuration conf;
    private final Choices choices;
    private final List<Path> paths = new ArrayList<>();

    Inputs(Configuration conf, Choices choices) {
        this.conf = conf;
        this.choices = choices;
    }

    Table open(List<String> names) throws IOException {
        return open(names, Map.of());
    }

    /** {@code own} are options for this table alone, which win over those for all. */
    Table open(List<String> names, Map<String, String> own) throws IOException {
        Table table = Tables.open(conf, names);
        names.forEach(name -> paths.add(new Path(name)));
        return table;
    }

    ReadOptions options() {
        return choices.options();
    }

    /** The files, folders and globs opened so far. */
    List<Path> paths() {
        return paths;
    }
}
