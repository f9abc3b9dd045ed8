package io.millrace.core;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.jspecify.annotations.Nullable;

/** How a run record names Hadoop's counters. */
public final class CounterNames {
    private CounterNames() {}

    /** Counters go by their own name. One that several groups have is named {@code GROUP.NAME}, except Hadoop's. */
    public static Map<String, Long> flatten(@Nullable Counters all) {
        Map<String, Long> values = new HashMap<>();
        if (all == null) {
            return values;
        }
        Map<String, Integer> uses = new HashMap<>();
        all.forEach(group -> group.forEach(counter -> uses.merge(counter.getName(), 1, Integer::sum)));
        for (CounterGroup group : all) {
            boolean hadoops = group.getName().startsWith("org.apache.hadoop.mapreduce.");
            for (Counter counter : group) {
                boolean plain = hadoops || uses.getOrDefault(counter.getName(), 0) == 1;
                values.put(plain ? counter.getName() : group.getName() + "." + counter.getName(), counter.getValue());
            }
        }
        return values;
    }
}
