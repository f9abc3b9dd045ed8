package io.millrace.formats.csv;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What the start of a file says.
 *
 * @param names of the columns, or none if the file has no header
 */
record Header(Layout layout, List<String> names) {
    /** A file without records. */
    static final Header NONE = new Header(new Layout(new Dialect(",", false), Long.MAX_VALUE, 0, 1, false), List.of());

    boolean isEmptyFile() {
        return layout.columns() == 0;
    }

    /** Strips the cells, names the empty ones by their place, and numbers those that repeat. */
    static List<String> namesOf(List<String> cells) {
        List<String> names = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (String cell : cells) {
            String stripped = cell.replace('\u00A0', ' ').strip();
            String wanted = stripped.isEmpty() ? "_c" + names.size() : stripped;
            String name = wanted;
            for (int copy = 2; !taken.add(name); copy++) {
                name = wanted + "_" + copy;
            }
            names.add(name);
        }
        return names;
    }

    static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }
}
