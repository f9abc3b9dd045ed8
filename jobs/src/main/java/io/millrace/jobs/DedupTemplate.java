package io.millrace.jobs;

import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.sql.QueryPlanner;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Keeps one row for each key. Nulls equal each other here, as in GROUP BY. */
public final class DedupTemplate extends Template<DedupTemplate> {
    private final List<String> paths;
    private String by = "*";
    private @Nullable String keep;

    DedupTemplate(Configuration conf, List<String> paths) {
        super(conf, "dedup");
        this.paths = List.copyOf(paths);
    }

    /** The key: by default the whole row. */
    public DedupTemplate by(String expressions) {
        by = expressions;
        return this;
    }

    /** The order whose first row is kept, as in {@code ts desc}. Without it, or among ties, any row may be. */
    public DedupTemplate keep(String order) {
        keep = order;
        return this;
    }

    @Override
    DedupTemplate self() {
        return this;
    }

    @Override
    PlanNode plan(Inputs inputs) throws IOException {
        return QueryPlanner.ordered(
                inputs.open(paths), where(), by, keep, OptionalLong.of(1), select(), "--by", "--keep");
    }
}
