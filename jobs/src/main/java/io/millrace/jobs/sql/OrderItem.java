package io.millrace.jobs.sql;

/** One member of a list such as {@code a desc nulls first, b}. */
record OrderItem(Item item, boolean descending, boolean nullsFirst) {}
