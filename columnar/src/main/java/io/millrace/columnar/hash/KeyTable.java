package io.millrace.columnar.hash;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.List;

/**
 * Numbers distinct keys from zero, with SQL's equality: NaN equals NaN and -0.0 equals 0.0.
 *
 * <p>Each key column has an index of its own. A key of several columns is numbered by pairing those ids, two at a time,
 * in a {@link PairIndex}. A key of no columns is the one key that every row has.
 */
public final class KeyTable {
    enum Access {
        ADD,
        FIND
    }

    private final List<DataType> types;
    private final List<PartIndex> parts = new ArrayList<>();
    private final List<PairIndex> pairs = new ArrayList<>();
    private final Cursor adder;
    private boolean anyRow;

    public KeyTable(List<DataType> types, int expectedKeys) {
        this.types = List.copyOf(types);
        List<DataType> partTypes = KeyParts.types(types);
        for (int part = 0; part < partTypes.size(); part++) {
            parts.add(new PartIndex(partTypes.get(part), partTypes.size() == 1 ? expectedKeys : 0));
            if (part > 0) {
                pairs.add(new PairIndex(part == partTypes.size() - 1 ? expectedKeys : 0));
            }
        }
        adder = new Cursor(Access.ADD);
    }

    /** About the most heap that one key takes, beyond the bytes of its strings. */
    public static int bytesPerKey(List<DataType> types) {
        return 32 * Math.max(1, 2 * KeyParts.types(types).size() - 1);
    }

    /** The id of each row's key, adding new keys. Null is a value like any other, as in GROUP BY. */
    public int[] add(Batch keys) {
        anyRow |= keys.size() > 0;
        return adder.ids(keys);
    }

    /**
     * Looks keys up without adding them: an unknown key, or one with a null in it, gets -1. Nothing may be added from
     * now on. Each thread needs a cursor of its own.
     */
    public Cursor finder() {
        return new Cursor(Access.FIND);
    }

    public int size() {
        if (parts.isEmpty()) {
            return anyRow ? 1 : 0;
        }
        return pairs.isEmpty()
                ? parts.get(0).size()
                : pairs.get(pairs.size() - 1).size();
    }

    /** The keys with these ids. */
    public Batch keys(int[] ids) {
        Column[] columns = new Column[parts.size()];
        int[] prefixIds = ids.clone();
        for (int part = parts.size() - 1; part > 0; part--) {
            columns[part] = parts.get(part).values(pairs.get(part - 1).unpair(prefixIds));
        }
        if (columns.length > 0) {
            columns[0] = parts.get(0).values(prefixIds);
        }
        return new Batch(ids.length, KeyParts.join(types, List.of(columns)));
    }

    public long retainedBytes() {
        long bytes = 0;
        for (PartIndex part : parts) {
            bytes += part.retainedBytes();
        }
        for (PairIndex pair : pairs) {
            bytes += pair.retainedBytes();
        }
        return bytes;
    }

    /** One thread's way into the table. */
    public final class Cursor {
        private final Access access;
        private final List<PartIndex.Lookup> cursors = new ArrayList<>();
        private long[] packed = new long[0];

        private Cursor(Access access) {
            this.access = access;
            for (PartIndex part : parts) {
                cursors.add(part.new Lookup(access));
            }
        }

        public int[] ids(Batch keys) {
            int count = keys.size();
            if (cursors.isEmpty()) {
                return new int[count];
            }
            List<Column> columns = KeyParts.split(types, keys.columns());
            int[] ids = cursors.get(0).ids(columns.get(0));
            for (int part = 1; part < cursors.size(); part++) {
                int[] partIds = cursors.get(part).ids(columns.get(part));
                if (access == Access.ADD) {
                    int prefixes = part == 1
                            ? parts.get(0).size()
                            : pairs.get(part - 2).size();
                    pairs.get(part - 1).reserve(prefixes, parts.get(part).size());
                }
                packed = packed.length < count ? new long[count] : packed;
                pairs.get(part - 1).pair(access, ids, partIds, packed);
            }
            return ids;
        }
    }
}
