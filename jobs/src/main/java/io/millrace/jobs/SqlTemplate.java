package io.millrace.jobs;

import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.HadoopPaths;
import io.millrace.core.MillraceException;
import io.millrace.formats.Catalog;
import io.millrace.formats.Table;
import io.millrace.formats.output.OutputTarget;
import io.millrace.history.History;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.sql.QueryPlanner;
import io.millrace.jobs.sql.SqlQuery;
import io.millrace.jobs.sql.TableNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One SQL query over named tables. {@code where} and {@code select} apply to its result. */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public final class SqlTemplate extends Template<SqlTemplate> {
    private static final String HISTORY = "history";
    private static final String DEFAULT_SCHEMA = "default";

    private final String text;
    private final Map<String, String> paths = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, @Nullable Object> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private List<@Nullable Object> positional = List.of();
    private String source = "the query";
    private String schema = DEFAULT_SCHEMA;
    private Consumer<SqlDescription> planListener = description -> {};
    private boolean catalogOnly;
    private boolean unrivalled;
    private boolean doubleQuotedNames;

    SqlTemplate(Configuration conf, String text) {
        super(conf, "sql");
        this.text = text;
    }

    /** The queries of a text that separates them by semicolons. Each keeps its lines and columns, for messages. */
    public static List<String> split(String text) {
        return SqlQuery.split(text, "the query");
    }

    /** Names a file, a folder, a glob or a table of the catalog. It hides the catalog's table of the same name. */
    public SqlTemplate table(String name, String path) {
        if (name.isEmpty() || path.isEmpty()) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION, "--table " + name + "=" + path + " needs both a name and a path.");
        }
        paths.put(name, path);
        return this;
    }

    /**
     * The value of {@code :name}: a number, a boolean, bytes, a {@code LocalDate}, a {@code LocalDateTime}, an {@code
     * Instant}, null, or a string, which is read as the type that the parameter's place needs.
     */
    public SqlTemplate parameter(String name, @Nullable Object value) {
        named.put(name, value);
        return this;
    }

    /** A value for each {@code ?}, as {@link #parameter} takes them. */
    public SqlTemplate parameters(List<? extends @Nullable Object> values) {
        positional = new ArrayList<>(values);
        return this;
    }

    /** What messages call the text, such as the name of its file. */
    public SqlTemplate source(String name) {
        source = name;
        return this;
    }

    /** Lets the query reach the catalog's tables and nothing else. No function or clause opens a path in any mode. */
    public SqlTemplate catalogOnly() {
        catalogOnly = true;
        return this;
    }

    /**
     * Takes no lock on the output. It is for the server, which gives each query a private folder.
     *
     * @hidden
     */
    public SqlTemplate unrivalled() {
        unrivalled = true;
        return this;
    }

    @Override
    Writing writing(Configuration conf, OutputTarget target) {
        return unrivalled ? new Writing.Unrivalled(conf, target) : super.writing(conf, target);
    }

    /**
     * The schema of the names that have none. A catalog's {@code sales.orders} is in the schema {@code sales}, and its
     * {@code orders} is in {@code default}.
     */
    public SqlTemplate defaultSchema(String name) {
        schema = name;
        return this;
    }

    /** Makes {@code "x"} a name, as in standard SQL, instead of a string. */
    public SqlTemplate doubleQuotedNames() {
        doubleQuotedNames = true;
        return this;
    }

    /** Tells what {@link #describe} would from a run's own plan, before any job starts, and again if it plans anew. */
    public SqlTemplate onPlan(Consumer<SqlDescription> listener) {
        planListener = listener;
        return this;
    }

    /** Checks the query and runs nothing. Parameters need no values yet. */
    public SqlDescription describe() {
        return newRun().inspect(inputs -> QueryPlanner.describe(query(), new Names(inputs)));
    }

    /** The result's columns. Parameters need no values yet. */
    @Override
    public Schema schema() {
        return describe().result();
    }

    @Override
    PlanNode plan(Inputs inputs) throws IOException {
        QueryPlanner.Planned planned = QueryPlanner.sql(query(), new Names(inputs));
        planListener.accept(planned.description());
        return planned.plan();
    }

    private SqlQuery query() {
        return new SqlQuery(text, source, named, positional, doubleQuotedNames, where(), select());
    }

    @Override
    SqlTemplate self() {
        return this;
    }

    /** Those of {@link #table}, then the catalog's, then the history. */
    private final class Names implements TableNames {
        private final Inputs inputs;
        private final List<String> listed;

        Names(Inputs inputs) throws IOException {
            this.inputs = inputs;
            Path catalog = inputSettings().catalog();
            this.listed = catalog == null
                    ? List.of()
                    : Catalog.load(inputs.conf(), catalog).names();
        }

        @Override
        public Optional<Table> open(String name) throws IOException {
            String location = catalogOnly ? null : paths.get(name);
            if (location == null) {
                String wanted = qualified(name, schema);
                location = listed.stream()
                        .filter(entry -> qualified(entry, DEFAULT_SCHEMA).equalsIgnoreCase(wanted))
                        .findFirst()
                        .orElse(null);
            }
            if (location == null && !catalogOnly && name.equalsIgnoreCase(HISTORY)) {
                location = history().toString();
            }
            return location == null ? Optional.empty() : Optional.of(inputs.open(List.of(location)));
        }

        private Path history() throws IOException {
            Configuration conf = inputs.conf();
            Path folder = History.open(conf, warning -> {}).path();
            if (!HadoopPaths.fileSystem(folder, conf).exists(folder)) {
                throw new MillraceException(
                        ErrorCode.PATH_NOT_FOUND,
                        "The history in " + folder + " has no runs yet. Run something first.");
            }
            return folder;
        }

        private static String qualified(String name, String schema) {
            return name.contains(".") ? name : schema + "." + name;
        }

        @Override
        public List<String> names() {
            return catalogOnly
                    ? listed
                    : Stream.of(paths.keySet(), listed, List.of(HISTORY))
                            .flatMap(Collection::stream)
                            .distinct()
                            .toList();
        }
    }
}
