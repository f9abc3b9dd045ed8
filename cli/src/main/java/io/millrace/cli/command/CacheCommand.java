package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import io.millrace.columnar.type.Field;
import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.Metric;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.formats.cache.DiskCache;
import io.millrace.history.Shown;
import io.millrace.jobs.AggregateTemplate;
import io.millrace.jobs.ConvertTemplate;
import io.millrace.jobs.Millrace;
import io.millrace.tuning.Profile;
import io.millrace.tuning.Tuner;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code millrace cache}. */
@Command(
        customSynopsis = "millrace cache warm INPUT... | status | clear  --profile FILE",
        description = "Fill, show or empty the disk cache for remote Parquet files.",
        commandListHeading = "%nCommands:%n",
        subcommands = {CacheCommand.Warm.class, CacheCommand.Status.class, CacheCommand.Clear.class},
        footer = "  millrace cache warm s3a://shop/orders --profile cached.yaml")
final class CacheCommand extends Subcommand {
    @Override
    int run(Supplier<Configuration> conf, Console console) {
        throw new MillraceException(ErrorCode.INVALID_OPTION, "Say what to do with the cache: warm, status or clear.");
    }

    /** The option that says where the cache is. */
    static final class Place {
        @Option(names = "--profile", paramLabel = "FILE", description = "The profile that names the cache.")
        private String profile = Profile.AUTO.name();

        Profile profile(Configuration conf) {
            return Profile.of(profile, conf);
        }

        DiskCache cache(Configuration conf) {
            return DiskCache.of(Tuner.explicitValues(profile(conf), conf).conf())
                    .orElseThrow(() -> new MillraceException(
                            ErrorCode.INVALID_OPTION,
                            "No cache is named. Give --profile a file with a line like"
                                    + " cache: {dir: /mnt/ssd/millrace, size: 100g}."));
        }
    }

    @Command(name = "warm", description = "Read a table in a job, so that its tasks cache it.", footerHeading = "")
    static final class Warm extends InputCommand {
        @Mixin
        private final TableArguments arguments = new TableArguments();

        @Option(names = "--where", paramLabel = "EXPR", description = "Only what a job with this filter would read.")
        private @Nullable String where;

        @Mixin
        private final Place place = new Place();

        @Override
        void read(Supplier<Configuration> site, Console console) throws IOException {
            Configuration conf = site.get();
            long limit = place.cache(conf).limitBytes();
            ConvertTemplate table = Millrace.convert(conf, arguments.inputs());
            reading.applyTo(table);
            AggregateTemplate scan =
                    Millrace.aggregate(conf, arguments.inputs()).profile(place.profile(conf));
            reading.applyTo(scan);
            ifGiven(where, scan::where);
            // Counting a column's values reads all of it, and sends next to nothing on.
            List<Field> fields = table.schema().fields();
            scan.aggregate(IntStream.range(0, fields.size())
                    .mapToObj(i -> "count(`" + fields.get(i).name().replace("`", "``") + "`) as _" + i)
                    .collect(Collectors.joining(", ")));
            RunRecord record = scan.run(schema -> batch -> {});
            long fetched = total(record, Metric.CACHE_MISS_BYTES);
            long cached = total(record, Metric.CACHE_HIT_BYTES);
            console.say(
                    fetched + cached == 0
                            ? "Nothing was cached. Only remote Parquet files are, and only where the cache's folder"
                                    + " can be used: see millrace cache status."
                            : "Fetched " + ByteSize.format(fetched) + " and found " + ByteSize.format(cached)
                                    + " cached. Each node keeps at most " + ByteSize.format(limit) + ".");
        }

        private static long total(RunRecord record, Metric metric) {
            return record.stages().stream()
                    .mapToLong(stage -> stage.counters().getOrDefault(metric.name(), 0L))
                    .sum();
        }
    }

    @Command(name = "status", description = "Print what your cache on this machine holds.", footerHeading = "")
    static final class Status extends Subcommand {
        @Mixin
        private final Place place = new Place();

        @Override
        int run(Supplier<Configuration> conf, Console console) throws IOException {
            DiskCache cache = place.cache(conf.get());
            DiskCache.Contents contents = cache.contents();
            console.print(cache.folder() + ": " + ByteSize.format(contents.bytes()) + " of "
                    + ByteSize.format(cache.limitBytes()) + ", from " + Shown.count(contents.files(), "file"));
            return Cli.DONE;
        }
    }

    @Command(name = "clear", description = "Empty your cache on this machine.", footerHeading = "")
    static final class Clear extends Subcommand {
        @Mixin
        private final Place place = new Place();

        @Override
        int run(Supplier<Configuration> conf, Console console) throws IOException {
            DiskCache cache = place.cache(conf.get());
            cache.clear();
            console.say("Emptied " + cache.folder() + ".");
            return Cli.DONE;
        }
    }
}
