package io.millrace.jobs;

import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.sql.Clauses;
import io.millrace.jobs.sql.QueryPlanner;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Counts the words of text. The result's columns are {@code word} and {@code count}, and {@code where} applies to those. */
public final class WordCountTemplate extends Template<WordCountTemplate> {
    private final List<String> paths;

    WordCountTemplate(Configuration conf, List<String> paths) {
        super(conf, "wordcount");
        this.paths = List.copyOf(paths);
    }

    @Override
    WordCountTemplate self() {
        return this;
    }

    @Override
    PlanNode plan(Inputs inputs) throws IOException {
        Table words = new WordTable(inputs.openAsText(paths));
        return QueryPlanner.aggregate(
                words, new Clauses(null, List.of("word"), List.of("count(*) as count"), where(), select()));
    }
}
