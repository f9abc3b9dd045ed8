package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import io.millrace.history.History;
import io.millrace.server.SqlServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.xerial.snappy.OSInfo;

/**
 * What {@code bin/millrace} runs once to make later starts quick: typical commands, whose classes the JVM lists for its
 * class-data archive, and a lasting copy of the native libraries that would otherwise be unpacked at each start.
 */
public final class Rehearsal {
    private static final Pattern PLACEHOLDER = Pattern.compile("(?<=^|=)(ORDERS|CUSTOMERS|SCRATCH|HISTORY)");

    /** Arguments are separated by bars. */
    private static final List<String> COMMANDS = List.of(
            "join|ORDERS|CUSTOMERS|--on|customer_id|--strategy|skew|--reducers|2|-o|SCRATCH/joined|--report|SCRATCH/run.json",
            "join|ORDERS|CUSTOMERS|--on|l.customer_id = r.customer_id|--by|region|--agg|count(distinct status), sum(amount) as revenue|-Dmapreduce.job.name=rehearsal",
            "aggregate|ORDERS|--where|placed <= date '2030-01-01' and status in ('paid', 'open')|--by|status, customer_id"
                    + "|--agg|sum(amount * (1 - 0.1)) as net, avg(amount), min(placed), max(status)|--having|count(*) > 1"
                    + "|-o|SCRATCH/joined|--mode|overwrite",
            "sort|ORDERS|--by|status, amount desc|--reducers|2|-o|SCRATCH/orders.csv",
            "top|SCRATCH/orders.csv|--by|amount desc|--limit|3|--per|customer_id|-o|SCRATCH/top.jsonl",
            "convert|SCRATCH/top.jsonl|--partition-by|status|-o|SCRATCH/partitions",
            "wordcount|SCRATCH/top.jsonl",
            "convert|ORDERS|--partition-by|status|-o|SCRATCH/orders.delta",
            "optimize|SCRATCH/orders.delta|--zorder|customer_id, amount",
            "aggregate|SCRATCH/orders.delta|--where|customer_id between 1 and 9|--agg|count(*)",
            "sql|--table|o=ORDERS|--table|c=CUSTOMERS|-o|SCRATCH/ranks|with spent as (select region, customer_id,"
                    + " sum(amount) as total from o join c using (customer_id) where amount > (select min(amount) from o)"
                    + " and exists (select 1 from o later where later.customer_id = c.customer_id) group by 1, 2)"
                    + " select region, rank() over (order by total desc) as place from spent order by place limit 5",
            "history|list",
            // Last, because it goes on intercepting jobs.
            "run|--report|SCRATCH/run.json|-Dmapreduce.job.reduces=2|SCRATCH/empty.jar|" + UnchangedJob.class.getName()
                    + "|SCRATCH/top.jsonl|SCRATCH/counts");

    private Rehearsal() {}

    /** Takes the folder of the examples, a scratch folder, and the folder for native libraries. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Path scratch = Path.of(args[1]);
        // Copied, because the installation's path may hold characters that mean something in a glob.
        String orders = copy(Path.of(args[0], "orders.parquet"), scratch);
        String customers = copy(Path.of(args[0], "customers.parquet"), scratch);
        new JarOutputStream(Files.newOutputStream(scratch.resolve("empty.jar")), new Manifest()).close();
        Termination termination = new Termination();
        Console console = new Console(
                Channels.newChannel(OutputStream.nullOutputStream()), Console.Kind.FILE, System.err, Console.Kind.FILE);
        String history = History.DIR_KEY + "=file:" + scratch.toAbsolutePath().resolve("history");
        Map<String, String> paths =
                Map.of("ORDERS", orders, "CUSTOMERS", customers, "SCRATCH", scratch.toString(), "HISTORY", history);
        Configuration served = new Configuration();
        served.set("hadoop.tmp.dir", scratch.toAbsolutePath().toString());
        SqlServer.rehearse(served, console::say);
        int status = 0;
        for (String command : COMMANDS) {
            String[] words = ("-D|HISTORY|" + command).split("\\|", -1);
            Arrays.setAll(
                    words,
                    i -> PLACEHOLDER
                            .matcher(words[i])
                            .replaceFirst(name -> Matcher.quoteReplacement(paths.get(name.group()))));
            status |= Cli.execute(console, termination::watch, words);
        }
        keepNativeLibraries(Files.createDirectories(Path.of(args[2])));
        termination.exit(status);
    }

    /** Stands for a user's driver. */
    public static final class UnchangedJob {
        private UnchangedJob() {}

        public static void main(String[] args) throws IOException, InterruptedException, ClassNotFoundException {
            Job job = Job.getInstance();
            job.setMapperClass(TokenCounterMapper.class);
            job.setCombinerClass(IntSumReducer.class);
            job.setReducerClass(IntSumReducer.class);
            job.setOutputKeyClass(Text.class);
            job.setOutputValueClass(IntWritable.class);
            FileInputFormat.addInputPath(job, new org.apache.hadoop.fs.Path(args[0]));
            FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(args[1]));
            job.waitForCompletion(true);
        }
    }

    private static String copy(Path file, Path folder) throws IOException {
        return Files.copy(file, folder.resolve(file.getFileName())).toString();
    }

    private static void keepNativeLibraries(Path folder) throws IOException {
        keep("/org/xerial/snappy/native/" + OSInfo.getNativeLibFolderPathForCurrentOS(), "snappyjava", folder);
        String system = System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux";
        keep("/net/jpountz/util/" + system + "/" + System.getProperty("os.arch"), "lz4-java", folder);
    }

    private static void keep(String resourceFolder, String library, Path folder) throws IOException {
        Path file = folder.resolve(System.mapLibraryName(library)).toAbsolutePath();
        try (InputStream in = Rehearsal.class.getResourceAsStream(resourceFolder + "/" + file.getFileName())) {
            if (in != null) {
                Files.copy(in, file);
                System.load(file.toString());
            }
        } catch (UnsatisfiedLinkError e) {
            // The folder is mounted noexec, say. Without a copy the library unpacks itself as usual.
            Files.delete(file);
        }
    }
}
