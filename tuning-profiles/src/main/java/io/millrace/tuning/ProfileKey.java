package io.millrace.tuning;

import static io.millrace.core.ByteSize.GIB;
import static io.millrace.core.ByteSize.KIB;
import static io.millrace.core.ByteSize.MIB;

import io.millrace.tuning.ValueType.Count;
import io.millrace.tuning.ValueType.Folder;
import io.millrace.tuning.ValueType.Share;
import io.millrace.tuning.ValueType.Size;
import io.millrace.tuning.ValueType.Word;

/** The settings of a profile, each declared once. The reference page and the JSON Schema are made from these. */
public enum ProfileKey {
    SPILL_BUFFER(
            "spill.buffer",
            new Size(MIB, SortBuffer.MOST_MEGABYTES * MIB),
            "The most that a map's sort buffer may hold."),
    SPILL_THRESHOLD("spill.threshold", new Share(0.01, 1), "How full Hadoop's own buffer is when it starts to spill."),
    MERGE_FACTOR("spill.merge-factor", new Count(2, 1000), "The most files that one pass of a merge reads."),
    SORTER("spill.sorter", Word.of("millrace"), "Whose sort buffer the maps use."),
    MAP_MEMORY("memory.map", new Size(128 * MIB, 1024 * GIB), "A map's container."),
    REDUCE_MEMORY("memory.reduce", new Size(128 * MIB, 1024 * GIB), "A reducer's container."),
    MAP_HEAP("memory.map-heap", new Size(32 * MIB, 1024 * GIB), "A map's heap. By default 80% of its container."),
    REDUCE_HEAP(
            "memory.reduce-heap", new Size(32 * MIB, 1024 * GIB), "A reducer's heap. By default 80% of its container."),
    SPLIT_SIZE("tasks.split-size", new Size(KIB, 1024 * GIB), "The stored bytes that one map reads."),
    REDUCERS("tasks.reducers", new Count(1, 100_000), "The reducers of a job whose own code does not set them."),
    COMBINE_FILES(
            "tasks.combine-files",
            Word.of("on", "off"),
            "Whether one map of an existing job reads many small text or sequence files. Templates always do."),
    UBER("tasks.uber", Word.of("on", "off"), "Whether a small job runs within its application master."),
    SHUFFLE_CODEC("compression.shuffle", Word.of("none", "lz4", "snappy", "deflate"), "The codec of map output."),
    FETCH_BUFFER("reduce.fetch-buffer", new Share(0.01, 1), "The share of a reducer's heap for fetching map output."),
    KEEP_IN_MEMORY(
            "reduce.keep-in-memory",
            new Share(0, 1),
            "The share of that buffer which may stay full while the reducer runs, and so is never written to disk."),
    PARALLEL_FETCHES("reduce.parallel-fetches", new Count(1, 200), "The nodes that a reducer fetches from at once."),
    SLOW_START("reduce.slow-start", new Share(0, 1), "The share of maps that finish before reducers start."),
    MERGER("reduce.merger", Word.of("millrace"), "Whose merge the reducers use."),
    COMBINER(
            "combiner",
            Word.of("off", Combiners.FLOATING_POINT),
            "Whether a job without a combiner may get one, and whether even for a floating-point sum."),
    SPECULATION("speculation", Word.of("size-aware", "off"), "Which slow attempts are copied."),
    LEARNING(
            "learning",
            Word.of("off", Learning.RESIZE),
            "Whether a job's last run sizes this one. `resize` also changes an existing job's reducers, and shrinks its containers."),
    SAMPLE_ROWS("skew.sample-rows", new Count(1, 10_000_000), "The rows that a template samples from each input."),
    INTERMEDIATE_REPLICATION(
            "replication.intermediate", new Count(1, 512), "The copies of what a template's stages hand on."),
    OUTPUT_REPLICATION("replication.output", new Count(1, 512), "The copies of a job's output."),
    CACHE_FOLDER(
            "cache.dir", new Folder(), "The local folder in which tasks keep what they read of remote Parquet files."),
    CACHE_SIZE("cache.size", new Size(MIB, 1024 * 1024 * GIB), "The most that one user keeps there, on each node."),
    JAVA_HOME("java-home", new Folder(), "The JDK that containers use, on a cluster that runs an older Java.");

    private final String path;

    @SuppressWarnings("ImmutableEnumChecker") // Every type is a record of immutable parts.
    private final ValueType type;

    private final String description;

    ProfileKey(String path, ValueType type, String description) {
        this.path = path;
        this.type = type;
        this.description = description;
    }

    /** Its section and name, as in {@code spill.buffer}. */
    public String path() {
        return path;
    }

    ValueType type() {
        return type;
    }

    String description() {
        return description;
    }

    /** Empty for a setting at the top of the file. */
    String section() {
        return path.substring(0, Math.max(0, path.indexOf('.')));
    }

    String nameInSection() {
        return path.substring(path.indexOf('.') + 1);
    }
}
