package io.millrace.history;

/**
 * Something that made a run slow.
 *
 * @param stage counted from 1
 * @param millisLost an estimate, by which findings are ordered
 * @param evidence the figures that show it
 * @param cure what to change
 */
public record Finding(String title, int stage, long millisLost, String evidence, String cure) {}
