package io.millrace.jobs.sql;

import io.millrace.jobs.plan.PlanNode;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** The path from a bound query, through Calcite, to our operators and their plan. */
final class Algebra {
    private final Symbols symbols = new Symbols();
    private final Translator.Fields result;
    private final List<String> names;

    Algebra(Named query, List<CatalogTable> tables, Fragments fragments) {
        RelNode converted;
        synchronized (QueryPlanner.CALCITE) {
            converted = Converter.convert(query.query(), tables, fragments);
        }
        this.result = new Translator(symbols).translate(converted);
        this.names = query.names();
    }

    PlanNode plan() {
        return RelLowering.lower(new FilterPushDown(symbols).push(result.rows(), List.of()), result.columns(), names);
    }
}
