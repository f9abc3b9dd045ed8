package io.millrace.jobs;

import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Catalog;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Table;
import io.millrace.formats.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Opens the tables of one attempt at a run, and remembers where they are. */
final class Inputs {
    /** The driver reads all of an input to infer its types only if that takes minutes, not hours. */
    private static final long MAX_FULLY_INFERRED_BYTES = 16 * ByteSize.GIB;

    /** What the user said about all inputs. */
    record Choices(ReadOptions options, @Nullable Path catalog) {}

    interface Work<R> {
        R on(Inputs inputs) throws IOException;
    }

    private final Configuration conf;
    private final Choices choices;
    private final List<Path> paths = new ArrayList<>();
    private final List<Table> tables = new ArrayList<>();

    Inputs(Configuration conf, Choices choices) {
        this.conf = conf;
        this.choices = choices;
    }

    Table open(List<String> names) throws IOException {
        return open(names, Map.of());
    }

    /** Reads lines even of files that look like CSV or JSON, unless the user named a format. */
    Table openAsText(List<String> names) throws IOException {
        if (choices.options().get("input-format").isEmpty()) {
            try {
                return open(names, Map.of("input-format", "text"));
            } catch (MillraceException notText) {
                // Parquet or Arrow, perhaps. If it is something else, opening it as it is says what.
                return open(names);
            }
        }
        return open(names);
    }

    /** A table's {@code own} options win over those for all tables, and those over the catalog's. */
    Table open(List<String> names, Map<String, String> own) throws IOException {
        Catalog catalog = choices.catalog() == null ? null : Catalog.load(conf, choices.catalog());
        List<String> locations = new ArrayList<>();
        Set<Map<String, String>> listedOptions = new HashSet<>();
        for (String name : names) {
            Optional<Catalog.Entry> entry = catalog == null ? Optional.empty() : catalog.find(name);
            locations.addAll(entry.map(Catalog.Entry::paths).orElse(List.of(name)));
            listedOptions.add(entry.map(Catalog.Entry::options).orElse(Map.of()));
        }
        if (listedOptions.size() > 1) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    String.join(", ", names)
                            + " have different read options in the catalog, so they cannot be one table. Convert one first.");
        }
        ReadOptions options = choices.options();
        for (Map<String, String> listed : listedOptions) {
            options = options.with(listed).with(options.values());
        }
        Table table = Tables.open(conf, locations, options.with(own));
        locations.forEach(location -> paths.add(new Path(location)));
        tables.add(table);
        return table;
    }

    /** The run's configuration, with its profile's values. */
    Configuration conf() {
        return conf;
    }

    /** Those opened so far. */
    List<Table> tables() {
        return List.copyOf(tables);
    }

    /** The files, folders and globs opened so far. */
    List<Path> paths() {
        return List.copyOf(paths);
    }

    /**
     * Text readers guess types and split bounds from little of the input. A wrong guess starts the work again without it.
     *
     * @param beforeRerun hears of each such failure
     */
    static <R> R untilNoGuessFails(
            Configuration conf, Choices choices, Work<R> work, Consumer<MillraceException> beforeRerun)
            throws IOException {
        Inputs inputs = new Inputs(conf, choices);
        while (true) {
            try {
                return work.on(inputs);
            } catch (MillraceException failure) {
                inputs = inputs.withoutGuess(failure).orElseThrow(() -> failure);
                beforeRerun.accept(failure);
            }
        }
    }

    /** The same inputs without the guess that led to this failure, if there was one. */
    private Optional<Inputs> withoutGuess(MillraceException failure) throws IOException {
        ReadOptions old = choices.options();
        boolean scans = failure.code() == ErrorCode.SPLIT_MISGUESSED && !old.scansBounds();
        boolean infers = failure.code() == ErrorCode.TYPE_MISGUESSED
                && !old.infersFromAll()
                && storedBytes() <= MAX_FULLY_INFERRED_BYTES;
        if (!scans && !infers) {
            return Optional.empty();
        }
        ReadOptions careful = new ReadOptions(
                old.values(), scans || old.scansBounds(), infers || old.infersFromAll(), old.skipsBadRecords());
        return Optional.of(new Inputs(conf, new Choices(careful, choices.catalog())));
    }

    private long storedBytes() throws IOException {
        long bytes = 0;
        for (Table table : tables) {
            bytes += table.scan(List.of(), null).storedBytes();
        }
        return bytes;
    }
}
