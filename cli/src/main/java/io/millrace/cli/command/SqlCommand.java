package io.millrace.cli.command;

import static java.util.Objects.requireNonNull;

import io.millrace.cli.console.Console;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.jobs.Millrace;
import io.millrace.jobs.SqlTemplate;
import io.millrace.jobs.Template;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace sql}. */
@Command(
        customSynopsis = "millrace sql 'QUERY' | -f FILE [--table NAME=PATH]... [--param NAME=VALUE]... [OPTION]...",
        description = "Run a SQL query, or each query of a file in turn.",
        footer = {
            "  millrace sql --table orders=examples/orders.parquet --param least=100 \\",
            "      'select status, count(*) as n from orders where amount >= :least group by status order by n desc'"
        })
final class SqlCommand extends TemplateCommand {
    @Parameters(arity = "0..1", paramLabel = "QUERY", description = "The query, in Spark's SQL.")
    private @Nullable String text;

    @Option(
            names = {"-f", "--file"},
            order = -1,
            paramLabel = "FILE",
            description = "A local file of queries, separated by semicolons.")
    private @Nullable String file;

    @Option(
            names = "--table",
            order = -1,
            paramLabel = "NAME=PATH",
            description = "Name a file, folder or glob. May be repeated.")
    private Map<String, String> tables = new LinkedHashMap<>();

    @Option(
            names = "--param",
            order = -1,
            paramLabel = "NAME=VALUE",
            description = "The value of :NAME in the query. May be repeated.")
    private Map<String, String> parameters = new LinkedHashMap<>();

    private List<String> queries = List.of();
    private String query = "";

    @Override
    boolean runsSeveral() {
        return queries.size() > 1;
    }

    @Override
    List<String> inputs() {
        return Stream.concat(tables.values().stream(), Stream.ofNullable(file)).toList();
    }

    @Override
    void read(Supplier<Configuration> conf, Console console) throws IOException {
        if ((text == null) == (file == null)) {
            throw new MillraceException(ErrorCode.INVALID_OPTION, "Give either a query or -f FILE.");
        }
        queries = SqlTemplate.split(text == null ? contents(requireNonNull(file)) : text);
        if (queries.isEmpty() || (runsSeveral() && !printsResult())) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    queries.isEmpty()
                            ? "There is no query. Write one, such as 'select 1'."
                            : "-o takes the result of one query, and there are " + queries.size()
                                    + ". Run them one at a time.");
        }
        Configuration loaded = conf.get();
        for (String next : queries) {
            query = next;
            super.read(() -> loaded, console);
        }
    }

    private static String contents(String file) {
        try {
            return Files.readString(Path.of(file)).replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION, "-f: " + file + " is not UTF-8 text. Save it as that.", e);
        } catch (IOException e) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND, "-f: " + file + " cannot be read. Name a local file of queries.", e);
        }
    }

    @Override
    Template<?> template(Configuration conf) {
        SqlTemplate template = Millrace.sql(conf, query);
        ifGiven(file, template::source);
        tables.forEach(template::table);
        parameters.forEach(template::parameter);
        return template;
    }
}
