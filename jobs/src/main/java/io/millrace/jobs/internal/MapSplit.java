package io.millrace.jobs.internal;

import java.io.IOException;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MapContext;

/** The work of one of Hadoop's maps, which also carries the map's progress to its record reader. */
public abstract sealed class MapSplit extends InputSplit implements Writable permits StageSplit, WholeStageSplit {
    private float progress;

    float progress() {
        return progress;
    }

    /** Asking for a record is a mapper's only way to make Hadoop read its progress. */
    void reportProgress(double fraction, MapContext<?, ?, ?, ?> context) {
        progress = (float) fraction;
        try {
            context.nextKeyValue();
        } catch (IOException | InterruptedException impossible) {
            throw new IllegalStateException("StageInputFormat reads nothing", impossible);
        }
    }
}
