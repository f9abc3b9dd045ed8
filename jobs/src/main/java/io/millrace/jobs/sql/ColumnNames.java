package io.millrace.jobs.sql;

/**
 * The names by which Calcite knows columns. A file's names may be empty, repeated, or special to Calcite, as {@code **}
 * is, so each gets its column's number in front.
 */
final class ColumnNames {
    private ColumnNames() {}

    static String numbered(int column, String name) {
        return column + " " + name;
    }

    static int number(String numbered) {
        return Integer.parseInt(numbered, 0, numbered.indexOf(' '), 10);
    }

    static String plain(String numbered) {
        return numbered.substring(numbered.indexOf(' ') + 1);
    }
}
