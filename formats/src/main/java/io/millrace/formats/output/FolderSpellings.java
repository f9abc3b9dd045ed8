package io.millrace.formats.output;

import io.millrace.columnar.type.Field;
import io.millrace.formats.PartitionNames;
import io.millrace.formats.PartitionValues;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the existing folder of a partition. Another writer may have spelt its values differently, as {@code month=01} or
 * {@code city=New%20York}, and a second folder beside that would double the rows that an overwrite should replace.
 */
final class FolderSpellings {
    private final OutputTarget target;
    /** For each level, the names that exist, by the name that we would give them. */
    private final List<Map<String, Set<String>>> namesByOurs = new ArrayList<>();

    private final Map<String, List<String>> partitionsByOurs = new HashMap<>();

    FolderSpellings(OutputTarget target, List<Field> columns, Collection<String> existing) {
        this.target = target;
        List<String> partitions = List.copyOf(existing);
        List<String[]> names =
                partitions.stream().map(path -> path.split("/", -1)).toList();
        List<String> ourPaths = new ArrayList<>(Collections.nCopies(partitions.size(), ""));
        for (int level = 0; level < columns.size() && !partitions.isEmpty(); level++) {
            Field column = columns.get(level);
            List<@Nullable String> texts = new ArrayList<>();
            for (String[] path : names) {
                texts.add(PartitionNames.value(path[level]));
            }
            List<@Nullable String> respelt = PartitionValues.respell(column.type(), texts);
            Map<String, Set<String>> byOurs = new HashMap<>();
            for (int i = 0; i < texts.size(); i++) {
                String ours = PartitionNames.of(column.name(), respelt.get(i));
                byOurs.computeIfAbsent(ours, unused -> new TreeSet<>()).add(names.get(i)[level]);
                ourPaths.set(i, level == 0 ? ours : ourPaths.get(i) + "/" + ours);
            }
            namesByOurs.add(byOurs);
        }
        for (int i = 0; i < partitions.size(); i++) {
            partitionsByOurs
                    .computeIfAbsent(ourPaths.get(i), unused -> new ArrayList<>())
                    .add(partitions.get(i));
        }
    }

    /** Where a partition that we have written belongs. A new one takes over the spelling of its values elsewhere. */
    String folderOf(String written) {
        List<String> existing = partitionsByOurs.getOrDefault(written, List.of());
        if (existing.size() > 1) {
            throw target.unsafe("has the folders " + String.join(" and ", existing) + " for the one partition "
                    + written + ". Move their files into one of them.");
        }
        if (existing.size() == 1) {
            return existing.get(0);
        }
        String[] names = written.split("/", -1);
        for (int level = 0; level < namesByOurs.size(); level++) {
            Set<String> theirs = namesByOurs.get(level).get(names[level]);
            if (theirs != null && !theirs.contains(names[level])) {
                names[level] = theirs.iterator().next();
            }
        }
        return String.join("/", names);
    }
}
