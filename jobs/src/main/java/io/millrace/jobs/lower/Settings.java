package io.millrace.jobs.lower;

import io.millrace.compression.SplittableCodecs;
import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.Setting;
import io.millrace.formats.Tables;
import io.millrace.formats.cache.DiskCache;
import io.millrace.formats.parquet.read.ParquetTable;
import io.millrace.history.History;
import io.millrace.jobs.internal.StageJob;
import io.millrace.speculative.Speculation;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The configuration keys that users may set. */
public final class Settings {
    private static final String PREFIX = "millrace.";

    /** The heap that one task's operators share. By default 40% of the task's heap. */
    static final Setting TASK_MEMORY = new Setting(PREFIX + "task.memory", ByteSize.KIB, 1024 * ByteSize.GIB);

    /** The most heap that a broadcast side may take. By default 60% of the operators' memory. */
    static final Setting BROADCAST_MEMORY = new Setting(PREFIX + "broadcast.memory", 0, 2 * ByteSize.GIB);

    /** The rows sampled from each side of a join. By default 100,000. */
    static final Setting SAMPLE_ROWS = new Setting(PREFIX + "skew.sample-rows", 1, 10_000_000);

    /** The most stored bytes that a stage may read and still run in the driver, without a job. By default 32m. */
    static final Setting DRIVER_STAGE_SIZE = new Setting(PREFIX + "driver.stage-size", 0, ByteSize.GIB);

    private static final List<Setting> ALL = List.of(
            DRIVER_STAGE_SIZE,
            DiskCache.SIZE,
            Tables.MAX_FILES,
            ParquetTable.FOOTER_MEMORY,
            ParquetTable.KEPT_FOOTERS,
            TASK_MEMORY,
            BROADCAST_MEMORY,
            SAMPLE_ROWS,
            SplittableCodecs.BLOCK_SIZE,
            Speculation.STALL_SECONDS);

    private Settings() {}

    /** Refuses a value out of range, and a key of ours that does not exist, since it would silently do nothing. */
    public static void check(Configuration conf) {
        ALL.forEach(setting -> setting.get(conf));
        ParquetTable.skips(conf);
        DiskCache.of(conf);
        History.check(conf);
        List<String> known = new ArrayList<>(ALL.stream().map(Setting::key).toList());
        known.addAll(List.of(ParquetTable.SKIPPING_KEY, DiskCache.FOLDER_KEY));
        known.addAll(History.SETTINGS);
        for (String name : conf.getPropsWithPrefix(PREFIX).keySet()) {
            String key = PREFIX + name;
            if (!known.contains(key) && !key.startsWith(StageJob.INTERNAL_PREFIX)) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION,
                        "There is no setting " + key + ". The settings are " + String.join(", ", known) + ".");
            }
        }
    }
}
