package io.millrace.formats;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** The columns of many files as one schema: matched by name, ignoring case, in order of first appearance. */
public final class MergedSchema {
    private static final int ABSENT = -1;

    /** A type that a column has, and the first file that gave it that type. */
    private record Sighting(DataType type, Path file) {}

    private final List<Field> fields = new ArrayList<>();
    private final List<List<Sighting>> sightings = new ArrayList<>();
    private final Map<String, Integer> columnByKey = new HashMap<>();
    private final Set<String> caseMatters = new HashSet<>();
    private final List<int[]> positions = new ArrayList<>();

    /**
     * Merges the schemas of some files. Those that share one {@code Schema} object cost next to nothing.
     *
     * @throws MillraceException {@code SCHEMA_MISMATCH} if no type holds all the values of a column
     */
    public MergedSchema(List<FileStatus> files, List<Schema> schemas) {
        IdentityHashMap<Schema, int[]> known = new IdentityHashMap<>();
        for (int file = 0; file < files.size(); file++) {
            if (known.put(schemas.get(file), new int[0]) == null) {
                findNamesDifferingInCase(files.get(file).getPath(), schemas.get(file));
            }
        }
        known.clear();
        for (int file = 0; file < files.size(); file++) {
            int[] inFile = known.get(schemas.get(file));
            if (inFile == null) {
                inFile = add(files.get(file).getPath(), schemas.get(file));
                known.put(schemas.get(file), inFile);
            }
            positions.add(inFile);
        }
    }

    public Schema schema() {
        return new Schema(fields);
    }

    /** The position of a table's column among those of a file, or a negative number if the file lacks it. */
    public int position(int file, int column) {
        int[] inFile = positions.get(file);
        return column < inFile.length ? inFile[column] : ABSENT;
    }

    /** Where one file has both {@code a} and {@code A}, they are two columns and only the exact name can tell. */
    private void findNamesDifferingInCase(Path file, Schema schema) {
        Set<String> exact = new HashSet<>();
        Set<String> folded = new HashSet<>();
        for (Field field : schema.fields()) {
            String name = field.name();
            if (!exact.add(name)) {
                throw new MillraceException(
                        ErrorCode.UNSUPPORTED_FILE,
                        file + " has two columns named \"" + name + "\". Rename one of them.");
            }
            if (!folded.add(fold(name))) {
                caseMatters.add(fold(name));
            }
        }
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private int[] add(Path file, Schema schema) {
        int[] inFile = new int[fields.size() + schema.size()];
        Arrays.fill(inFile, ABSENT);
        for (int position = 0; position < schema.size(); position++) {
            Field field = schema.field(position);
            String key = caseMatters.contains(fold(field.name())) ? field.name() : fold(field.name());
            Integer column = columnByKey.get(key);
            if (column == null) {
                column = fields.size();
                columnByKey.put(key, column);
                fields.add(field);
                sightings.add(new ArrayList<>(List.of(new Sighting(field.type(), file))));
            } else {
                widen(column, new Sighting(field.type(), file));
            }
            inFile[column] = position;
        }
        return Arrays.copyOf(inFile, fields.size());
    }

    private void widen(int column, Sighting next) {
        List<Sighting> earlier = sightings.get(column);
        for (Sighting sighting : earlier) {
            if (Widening.isSame(sighting.type(), next.type())) {
                return;
            }
        }
        Field field = fields.get(column);
        DataType common = Widening.commonType(field.type(), next.type());
        if (common == null) {
            Sighting other = earlier.stream()
                    .filter(sighting -> Widening.commonType(sighting.type(), next.type()) == null)
                    .findFirst()
                    .orElse(earlier.get(earlier.size() - 1));
            throw new MillraceException(
                    ErrorCode.SCHEMA_MISMATCH,
                    "Column \"" + field.name() + "\" is " + other.type() + " in "
                            + other.file() + " but " + next.type() + " in "
                            + next.file()
                            + ", and no type holds all its values exactly. Cast it in one of them, or read them"
                            + " separately.");
        }
        earlier.add(next);
        fields.set(column, new Field(field.name(), common));
    }
}
