package io.millrace.cli.command;

import io.millrace.jobs.Millrace;
import io.millrace.jobs.Template;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;

/** {@code millrace wordcount}. */
@Command(
        customSynopsis = "millrace wordcount INPUT... [OPTION]...",
        description = "Count the words of text, split on white space.",
        footer = "  millrace wordcount README.md --where 'count >= 10'")
final class WordCountCommand extends OneTableCommand {
    @Override
    Template<?> template(Configuration conf) {
        return Millrace.wordCount(conf, inputs());
    }
}
