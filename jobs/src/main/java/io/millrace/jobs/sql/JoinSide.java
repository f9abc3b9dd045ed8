package io.millrace.jobs.sql;

import io.millrace.formats.Table;
import org.jspecify.annotations.Nullable;

/** An input of a join, with the condition that filters it first. */
public record JoinSide(Table table, @Nullable String where) {}
