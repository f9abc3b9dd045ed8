package io.millrace.speculative;

import io.millrace.core.RunRecord;
import java.util.List;

/** A stretch of an attempt that has one kind of work, and so one rate. In the order in which they come. */
enum Phase {
    /** From the container's launch to the first report. */
    START,
    MAP,
    MERGE,
    SHUFFLE,
    SORT,
    REDUCE;

    private static final List<Phase> OF_MAP = List.of(START, MAP, MERGE);
    private static final List<Phase> OF_REDUCER = List.of(START, SHUFFLE, SORT, REDUCE);

    static List<Phase> of(RunRecord.Phase type) {
        return type == RunRecord.Phase.MAP ? OF_MAP : OF_REDUCER;
    }
}
