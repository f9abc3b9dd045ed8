package io.millrace.server;

import com.google.common.collect.Iterables;
import io.millrace.columnar.type.Schema;
import io.millrace.core.Metric;
import io.millrace.core.RunRecord;
import io.millrace.formats.Catalog;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.arrow.ArrowBatchWriter;
import io.millrace.formats.parquet.read.ParquetTable;
import io.millrace.jobs.Millrace;
import io.millrace.jobs.SqlDescription;
import io.millrace.jobs.SqlTemplate;
import io.millrace.tuning.Profile;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** The tables of the catalog, which is read again for each call, and queries over them. */
final class Tables {
    static final String DEFAULT_SCHEMA = "default";
    private static final int MAX_FILE_BYTES = 20_000_000;
    private static final int HEAP_PER_FOOTER_BYTE = 16;

    /** A table, and its key in the catalog. */
    record Name(String schema, String table, String key) {
        static Name of(String key) {
            int dot = key.indexOf('.');
            return new Name(dot < 0 ? DEFAULT_SCHEMA : key.substring(0, dot), key.substring(dot + 1), key);
        }
    }

    private final Configuration conf;
    private final Path catalog;
    private final Profile profile;

    Tables(Configuration conf, Path catalog, Profile profile) {
        // Only a JobConf copies the credentials of another.
        this.conf = new JobConf(conf);
        this.conf.setIfUnset(
                ParquetTable.KEPT_FOOTERS.key(),
                Long.toString(Runtime.getRuntime().maxMemory() / HEAP_PER_FOOTER_BYTE));
        this.catalog = catalog;
        this.profile = profile;
    }

    List<Name> names() throws IOException {
        return Catalog.load(conf, catalog).names().stream()
                .map(Name::of)
                .sorted(Comparator.comparing(Name::schema).thenComparing(Name::table))
                .toList();
    }

    Schema columns(Name table) {
        return Millrace.convert(conf, List.of(table.key())).catalog(catalog).schema();
    }

    SqlDescription describe(Query query) {
        return template(query).describe();
    }

    /** Writes the result as Arrow files. {@code onPlan} hears of each plan before its jobs start. */
    Results.Written run(Query query, Path folder, Consumer<SqlDescription> onPlan) {
        // A wrong guess at a text file's types makes a second plan.
        AtomicReference<@Nullable SqlDescription> last = new AtomicReference<>();
        RunRecord run = template(query)
                .onPlan(onPlan.andThen(last::set))
                .format(FileFormat.ARROW)
                .outputOption(ArrowBatchWriter.MAX_FILE_SIZE, Integer.toString(MAX_FILE_BYTES))
                // A null takes as much room as a value, and compressing those is quicker than storing them.
                .codec(FileCodec.LZ4)
                .outputOption(ArrowBatchWriter.COMPRESS, ArrowBatchWriter.SPARSE)
                .outputOption(ArrowBatchWriter.NUMBERS, ArrowBatchWriter.NARROW)
                .output(folder)
                .unrivalled()
                .run();
        return new Results.Written(Objects.requireNonNull(last.get()), run.rowsWritten(), plainBytes(run));
    }

    /** The last stage writes the result. On a cluster without a history server its counters may be lost. */
    private static long plainBytes(RunRecord run) {
        if (run.rowsWritten() == 0) {
            return 0;
        }
        Map<String, Long> counters = run.stages().isEmpty()
                ? Map.of()
                : Iterables.getLast(run.stages()).counters();
        return counters.getOrDefault(Metric.PLAIN_ARROW_BYTES.name(), Offer.UNKNOWN);
    }

    private SqlTemplate template(Query query) {
        SqlTemplate template = Millrace.sql(conf, query.text())
                .catalog(catalog)
                .catalogOnly()
                .doubleQuotedNames()
                .defaultSchema(query.defaultSchema())
                .parameters(query.parameters())
                .profile(profile)
                .name("millrace serve");
        query.tags().forEach(template::tag);
        return template;
    }
}
