package io.millrace.tuning.sort;

/** What the sort buffer counts. A job shows only those that are not zero, since it may have few counters. */
public enum SortCounter {
    /** Map tasks whose output this buffer sorted. */
    SORTED_TASKS,
    /** Map tasks that it left to Hadoop's buffer. */
    STOCK_TASKS,
    /** Times that a task wrote records to disk early, for lack of memory. */
    SPILLS,
    /** Records whose key was found in the hash table, and which so needed no sorting. */
    GROUPED_RECORDS
}
