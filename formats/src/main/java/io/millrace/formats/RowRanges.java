package io.millrace.formats;

import java.util.Arrays;

/** Rows of a row group, as ascending ranges that do not touch. Each is a first row and the row after its last. */
public record RowRanges(long[] bounds) {
    public static final RowRanges NONE = new RowRanges(new long[0]);

    /** Collects ranges in order of their first rows. They may overlap or be empty. */
    public static final class Builder {
        private long[] bounds = new long[8];
        private int size;

        public void add(long from, long to) {
            if (from >= to) {
                return;
            }
            if (size > 0 && from <= bounds[size - 1]) {
                bounds[size - 1] = Math.max(bounds[size - 1], to);
                return;
            }
            bounds = size == bounds.length ? Arrays.copyOf(bounds, 2 * size) : bounds;
            bounds[size++] = from;
            bounds[size++] = to;
        }

        public RowRanges build() {
            return new RowRanges(Arrays.copyOf(bounds, size));
        }
    }

    public static RowRanges of(long from, long to) {
        return from < to ? new RowRanges(new long[] {from, to}) : NONE;
    }

    public int count() {
        return bounds.length / 2;
    }

    public long from(int range) {
        return bounds[2 * range];
    }

    public long to(int range) {
        return bounds[2 * range + 1];
    }

    public long rows() {
        long rows = 0;
        for (int range = 0; range < count(); range++) {
            rows += to(range) - from(range);
        }
        return rows;
    }

    /** At most this many ranges, which hold these and the narrowest gaps between them. */
    public RowRanges coveredBy(int most) {
        if (count() <= most) {
            return this;
        }
        long[] gaps = new long[count() - 1];
        Arrays.setAll(gaps, range -> from(range + 1) - to(range));
        Arrays.sort(gaps);
        long widestClosed = gaps[count() - most - 1];
        Builder cover = new Builder();
        for (int range = 0; range < count(); range++) {
            boolean closes = range + 1 < count() && from(range + 1) - to(range) <= widestClosed;
            cover.add(from(range), closes ? from(range + 1) : to(range));
        }
        return cover.build();
    }

    public RowRanges union(RowRanges other) {
        Builder union = new Builder();
        for (int mine = 0, theirs = 0; mine < count() || theirs < other.count(); ) {
            if (theirs == other.count() || (mine < count() && from(mine) <= other.from(theirs))) {
                union.add(from(mine), to(mine));
                mine++;
            } else {
                union.add(other.from(theirs), other.to(theirs));
                theirs++;
            }
        }
        return union.build();
    }

    public RowRanges intersection(RowRanges other) {
        Builder shared = new Builder();
        // A sample's thousands of ranges meet every row group of a table.
        int first = other.count() == 0 ? 0 : rangesBefore(other.from(0));
        for (int mine = first, theirs = 0; mine < count() && theirs < other.count(); ) {
            shared.add(Math.max(from(mine), other.from(theirs)), Math.min(to(mine), other.to(theirs)));
            if (to(mine) < other.to(theirs)) {
                mine++;
            } else {
                theirs++;
            }
        }
        return shared.build();
    }

    private int rangesBefore(long row) {
        int found = Arrays.binarySearch(bounds, row);
        return (found >= 0 ? found : -found - 1) / 2;
    }

    /** Numbers these rows consecutively from {@code firstNumber}, and keeps those whose number is in a given set. */
    public RowRanges pick(RowRanges numbers, long firstNumber) {
        Builder picked = new Builder();
        long number = firstNumber;
        for (int range = 0; range < count(); range++) {
            long shift = from(range) - number;
            RowRanges hits = numbers.intersection(of(number, to(range) - shift));
            for (int hit = 0; hit < hits.count(); hit++) {
                picked.add(hits.from(hit) + shift, hits.to(hit) + shift);
            }
            number = to(range) - shift;
        }
        return picked.build();
    }
}
