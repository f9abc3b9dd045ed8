package io.millrace.formats.output;

/** What to do when the output folder exists. */
public enum OutputMode {
    ERROR,
    OVERWRITE,
    APPEND
}
