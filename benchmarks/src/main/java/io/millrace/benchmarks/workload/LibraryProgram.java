package io.millrace.benchmarks.workload;

import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.jobs.DedupTemplate;
import io.millrace.jobs.GroupingTemplate;
import io.millrace.jobs.JoinTemplate;
import io.millrace.jobs.Millrace;
import io.millrace.jobs.SortTemplate;
import io.millrace.jobs.SqlTemplate;
import io.millrace.jobs.Template;
import io.millrace.jobs.TopTemplate;
import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Stands for a user's program: it takes the arguments of a workload's command, and calls the Java API instead. */
final class LibraryProgram {
    private final List<String> inputs = new ArrayList<>();
    private final Map<String, List<String>> options = new LinkedHashMap<>();

    /** Every option has one value. */
    private LibraryProgram(List<String> arguments) {
        for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
            String word = words.next();
            if (word.startsWith("-")) {
                options.computeIfAbsent(word, name -> new ArrayList<>()).add(words.next());
            } else {
                inputs.add(word);
            }
        }
    }

    public static void main(String[] arguments) {
        new LibraryProgram(List.of(arguments).subList(1, arguments.length)).run(arguments[0]);
    }

    private void run(String command) {
        Configuration conf = new Configuration();
        Template<?> template = template(command, conf);
        take("--where", template::where);
        take("--select", template::select);
        take("--format", name -> template.format(constant(FileFormat.class, name)));
        take("--codec", name -> template.codec(constant(FileCodec.class, name)));
        take("-o", folder -> template.output(new Path(folder)));
        if (!options.isEmpty()) {
            throw new IllegalArgumentException("No call stands for " + options.keySet());
        }
        template.run();
    }

    private Template<?> template(String command, Configuration conf) {
        return switch (command) {
            case "convert" -> Millrace.convert(conf, inputs);
            case "wordcount" -> Millrace.wordCount(conf, inputs);
            case "aggregate" -> grouped(Millrace.aggregate(conf, inputs));
            case "join" -> {
                JoinTemplate join = Millrace.join(conf, inputs.get(0), inputs.get(1));
                take("--on", join::on);
                take("--type", name -> join.type(constant(JoinType.class, name)));
                yield grouped(join);
            }
            case "sort" -> {
                SortTemplate sort = Millrace.sort(conf, inputs);
                take("--by", sort::by);
                yield sort;
            }
            case "top" -> {
                TopTemplate top = Millrace.top(conf, inputs);
                take("--by", top::by);
                take("--per", top::per);
                take("--limit", rows -> top.limit(Long.parseLong(rows)));
                yield top;
            }
            case "dedup" -> {
                DedupTemplate dedup = Millrace.dedup(conf, inputs);
                take("--by", dedup::by);
                take("--keep", dedup::keep);
                yield dedup;
            }
            case "sql" -> {
                SqlTemplate query = Millrace.sql(conf, inputs.get(0));
                takePairs("--table", query::table);
                yield query;
            }
            default -> throw new IllegalArgumentException("No builder stands for " + command);
        };
    }

    private Template<?> grouped(GroupingTemplate<?> template) {
        take("--by", template::by);
        take("--agg", template::aggregate);
        return template;
    }

    private void take(String option, Consumer<String> call) {
        Optional.ofNullable(options.remove(option)).ifPresent(values -> values.forEach(call));
    }

    private void takePairs(String option, BiConsumer<String, String> call) {
        take(option, pair -> call.accept(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1)));
    }

    private static <E extends Enum<E>> E constant(Class<E> type, String name) {
        return Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
    }
}
