package io.millrace.jobs;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.core.Secrets;
import io.millrace.formats.Catalog;
import io.millrace.formats.delta.DeltaFolder;
import io.millrace.formats.delta.DeltaVacuum;
import io.millrace.formats.delta.VacuumResult;
import io.millrace.jobs.cluster.FastLocalFileSystem;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Removes the files of a Delta table that no version within the retention refers to. */
public final class Vacuum {
    private final Configuration userConf;
    private final String table;
    private @Nullable Path catalog;
    private @Nullable Duration retention;
    private boolean allowsShortRetention;
    private boolean dryRun;
    private RunListener listener = new RunListener() {};

    Vacuum(Configuration conf, String table) {
        this.userConf = conf;
        this.table = table;
    }

    /** A YAML file of tables, whose names may then stand for paths. */
    public Vacuum catalog(Path file) {
        catalog = file;
        return this;
    }

    /** How far back versions stay readable: by default seven days, or the table's own retention if that is longer. */
    public Vacuum retain(Duration time) {
        retention = time;
        return this;
    }

    /** Lets the retention be under seven days, which fails readers that are still at an older version. */
    public Vacuum allowShortRetention(boolean allowed) {
        allowsShortRetention = allowed;
        return this;
    }

    /** Only finds the files. */
    public Vacuum dryRun(boolean only) {
        dryRun = only;
        return this;
    }

    /** Who hears how the run goes. */
    public Vacuum listener(RunListener newListener) {
        listener = newListener;
        return this;
    }

    /** Every failure is a {@link MillraceException}. */
    public VacuumResult run() {
        if (retention != null
                && (retention.isNegative()
                        || (retention.compareTo(DeltaVacuum.SAFE_RETENTION) < 0 && !allowsShortRetention))) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "A retention under 7 days can remove files that a running query still reads, and ends time travel to"
                            + " those versions. Give --retain 7d or more, or add --allow-short-retention.");
        }
        Configuration conf = new Configuration(userConf);
        FastLocalFileSystem.install(conf);
        try {
            DeltaVacuum vacuum = new DeltaVacuum(conf, location(conf));
            VacuumResult found = vacuum.find(retention);
            if (!dryRun) {
                vacuum.remove(
                        found,
                        new RunAttendant(
                                conf,
                                RunRecord.newId(Instant.now()),
                                warning -> listener.warning(Secrets.of(conf).scrub(warning))));
            }
            return found;
        } catch (IOException | RuntimeException failure) {
            throw Secrets.of(conf).scrub(MillraceException.from(failure));
        }
    }

    private Path location(Configuration conf) throws IOException {
        List<String> paths = catalog == null
                ? List.of(table)
                : Catalog.load(conf, catalog)
                        .find(table)
                        .map(Catalog.Entry::paths)
                        .orElse(List.of(table));
        if (paths.size() != 1 || !DeltaFolder.isTable(conf, paths.get(0))) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND,
                    "\"" + table + "\" is no Delta table. Name the folder that holds " + DeltaFolder.LOG + ".");
        }
        return new Path(paths.get(0));
    }
}
