package io.millrace.columnar.hash;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.type.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct values of one key part, null included. */
final class PartIndex {
    private final @Nullable LongIndex longs;
    private final @Nullable BytesIndex strings;
    private int nullId = -1;

    PartIndex(DataType type, int expectedSize) {
        longs = type.isBytes() ? null : new LongIndex(expectedSize);
        strings = type.isBytes() ? new BytesIndex(expectedSize) : null;
    }

    int size() {
        return longs != null ? longs.size() : strings().size();
    }

    long retainedBytes() {
        return longs != null ? longs.retainedBytes() : strings().retainedBytes();
    }

    Column values(int[] ids) {
        Column all = longs != null
                ? new LongColumn(size(), longs.values(), null)
                : strings().values();
        Column values = all.gather(ids, 0, ids.length);
        if (nullId < 0) {
            return values;
        }
        boolean[] nulls = new boolean[ids.length];
        for (int i = 0; i < ids.length; i++) {
            nulls[i] = ids[i] == nullId;
        }
        return values.withNulls(nulls);
    }

    private BytesIndex strings() {
        return requireNonNull(strings);
    }

    /** One thread's way into the index. It remembers the ids of the current dictionary's entries. */
    final class Lookup {
        private static final int UNSEEN = -2;

        private final KeyTable.Access access;
        private @Nullable BytesColumn dictionary;
        private int[] idOfCode = new int[0];

        Lookup(KeyTable.Access access) {
            this.access = access;
        }

        int[] ids(Column column) {
            if (column.nulls() == null) {
                return idsOfPresent(column);
            }
            int[] present = Columns.presentRows(column);
            if (present.length == column.size()) {
                return idsOfPresent(column);
            }
            int[] presentIds = idsOfPresent(column.gather(present, 0, present.length));
            int[] ids = new int[column.size()];
            Arrays.fill(ids, idOfNull());
            for (int i = 0; i < present.length; i++) {
                ids[present[i]] = presentIds[i];
            }
            return ids;
        }

        private int idOfNull() {
            if (access == KeyTable.Access.FIND) {
                return -1;
            }
            nullId = longs != null ? longs.reservedId() : strings().reservedId();
            return nullId;
        }

        private int[] idsOfPresent(Column column) {
            if (column instanceof DictionaryColumn coded) {
                return idsOfCodes(coded);
            }
            int[] ids = new int[column.size()];
            if (longs == null) {
                if (access == KeyTable.Access.ADD) {
                    strings().add((BytesColumn) column, ids);
                } else {
                    strings().find((BytesColumn) column, ids);
                }
            } else if (access == KeyTable.Access.ADD) {
                longs.add(((LongColumn) column).values(), ids.length, ids);
            } else {
                longs.find(((LongColumn) column).values(), ids.length, ids);
            }
            return ids;
        }

        @SuppressWarnings("ReferenceEquality") // Dictionaries are shared by identity.
        private int[] idsOfCodes(DictionaryColumn coded) {
            if (coded.dictionary() != dictionary) {
                dictionary = coded.dictionary();
                idOfCode = new int[dictionary.size()];
                Arrays.fill(idOfCode, UNSEEN);
            }
            int[] codes = coded.codes();
            int[] known = idOfCode;
            int[] ids = new int[coded.size()];
            for (int row = 0; row < ids.length; row++) {
                int id = known[codes[row]];
                if (id == UNSEEN) {
                    id = idsOfPresent(coded.dictionary().gather(codes, row, row + 1))[0];
                    known[codes[row]] = id;
                }
                ids[row] = id;
            }
            return ids;
        }
    }
}
