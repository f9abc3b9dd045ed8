package io.millrace.tuning.run;

import io.millrace.core.JobSetup;
import io.millrace.core.Secrets;
import io.millrace.tuning.InputSize;
import io.millrace.tuning.Origin;
import io.millrace.tuning.Tuner;
import io.millrace.tuning.Tuning;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** Gives a job the command line's settings, the profile's tuning, the run's tags and our jars. Thread-safe. */
final class JobPreparer {
    /** As Hadoop's own parser of generic options names it. */
    private static final String COMMAND_LINE = "from command line";

    /** The command line adds to these lists. */
    private static final Set<String> LISTS = Set.of(LibJars.KEY, "tmpfiles", "tmparchives", MRJobConfig.JOB_TAGS);

    /** Names the edits that a configuration holds. We are not told when a submission fails, which leaves them in it. */
    private static final String MARKER = "millrace.run.edits";

    private final JarRun.Options options;
    private final List<String> tags = new ArrayList<>();
    private final ClassLoader programLoader;
    private final Map<String, Edits> editsByMarker = new ConcurrentHashMap<>();
    private final AtomicLong markers = new AtomicLong();

    JobPreparer(JarRun.Options options, Map<String, String> tags, ClassLoader programLoader) {
        this.options = options;
        this.programLoader = programLoader;
        tags.forEach((key, value) -> this.tags.add(key + "=" + value));
    }

    /** Edits a job's live configuration. */
    TunedJob prepare(Configuration conf) {
        undo(conf);
        Configuration before = new Configuration(conf);
        applyCommandLine(conf);
        Tuning tuning = Tuner.tune(options.profile(), conf, options.earlierRuns());
        tuning.applyTo(conf);
        append(conf, MRJobConfig.JOB_TAGS, tags);
        PluginJar.ship(conf);
        Secrets secrets = Secrets.of(conf);
        secrets.hideInHistoryOf(conf);
        if (LibJars.isLocal(conf)) {
            LocalAttempts.watch(conf);
        }

        String marker = Long.toString(markers.incrementAndGet());
        conf.set(MARKER, marker);
        editsByMarker.put(marker, new Edits(before, conf));
        String name = conf.get(MRJobConfig.JOB_NAME, "");
        return new TunedJob(
                name.isEmpty() ? JobSetup.NO_NAME : secrets.scrub(name),
                LibJars.isLocal(conf),
                tuning,
                secrets,
                () -> setup(conf),
                () -> undo(conf));
    }

    private static JobSetup setup(Configuration conf) {
        return JobSetup.of(
                conf, InputSize.of(new JobConf(conf)).map(InputSize::forRecord).orElse(null));
    }

    /** Local tasks take the submitting thread's loader, and that of a pool's thread may not know our plug-ins. */
    ClassLoader taskLoader(@Nullable ClassLoader context) {
        return context == null || context.equals(ClassLoader.getSystemClassLoader()) ? programLoader : context;
    }

    private void undo(Configuration conf) {
        Edits edits = editsByMarker.get(conf.get(MARKER, ""));
        if (edits != null) {
            edits.undoIn(conf);
        }
    }

    private void applyCommandLine(Configuration conf) {
        Set<String> fixedBySite = conf.getFinalParameters();
        for (Map.Entry<String, String> setting : options.given()) {
            String key = setting.getKey();
            if (fixedBySite.contains(key) || Configuration.isDeprecated(key)) {
                continue;
            }
            if (LISTS.contains(key)) {
                append(conf, key, options.given().getTrimmedStringCollection(key));
            } else if (!COMMAND_LINE.equals(Origin.source(conf, key)) && !addsReducers(conf, key)) {
                // The same key after the jar came later on the command line, and wins.
                conf.set(key, setting.getValue(), COMMAND_LINE);
            }
        }
    }

    /** A map-only job's output is not made for a reducer, and Hadoop has by now chosen its APIs for none. */
    private static boolean addsReducers(Configuration conf, String key) {
        return key.equals(MRJobConfig.NUM_REDUCES) && conf.getInt(key, 1) == 0;
    }

    private static void append(Configuration conf, String key, Collection<String> values) {
        Set<String> all = new LinkedHashSet<>(conf.getTrimmedStringCollection(key));
        if (all.addAll(values)) {
            conf.set(key, String.join(",", all));
        }
    }
}
