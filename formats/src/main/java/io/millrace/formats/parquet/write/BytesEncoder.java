package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.hash.BytesIndex;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Strings and binary values, from plain or dictionary columns. */
final class BytesEncoder implements ValueEncoder {
    /** Clearing a larger table for each new source dictionary could cost more than hashing the rows. */
    private static final int MAX_TRANSLATED_ENTRIES = 1 << 16;

    private final boolean text;
    private final BytesBounds bounds = new BytesBounds();
    /** Counts from one, so that a fresh array marks nothing as seen. */
    private int pageNumber = 1;

    BytesEncoder(boolean text) {
        this.text = text;
    }

    @Override
    public long plainBytes(Column column, int from, int to) {
        long bytes = 4L * (to - from);
        if (column instanceof DictionaryColumn coded) {
            int[] codes = coded.codes();
            int[] offsets = coded.dictionary().offsets();
            for (int row = from; row < to; row++) {
                bytes += offsets[codes[row] + 1] - offsets[codes[row]];
            }
            return bytes;
        }
        int[] offsets = ((BytesColumn) column).offsets();
        return bytes + offsets[to] - offsets[from];
    }

    @Override
    public void writePlain(Column column, int from, int to, ByteBuilder page) {
        int[] codes = column instanceof DictionaryColumn coded ? coded.codes() : null;
        BytesColumn values = column instanceof DictionaryColumn coded ? coded.dictionary() : (BytesColumn) column;
        byte[] bytes = values.bytes();
        int[] offsets = values.offsets();
        byte[] out = page.reserve(plainBytes(column, from, to));
        int at = page.end();
        for (int row = from; row < to; row++) {
            int entry = codes == null ? row : codes[row];
            int start = offsets[entry];
            int length = offsets[entry + 1] - start;
            bounds.widen(bytes, start, length);
            Bytes.putInt(out, at, length);
            Bytes.append(bytes, start, out, at + 4, length);
            at += 4 + length;
        }
        page.endAt(at);
    }

    @Override
    public @Nullable Bounds endPage() {
        pageNumber++;
        return bounds.take(text);
    }

    @Override
    public int compare(byte[] left, byte[] right) {
        return Arrays.compareUnsigned(left, right);
    }

    @Override
    public Dictionary newDictionary(long heapBytes) {
        return new BytesDictionary((int) Math.min(MAX_TRANSLATED_ENTRIES, heapBytes / 16));
    }

    private final class BytesDictionary implements Dictionary {
        private final int maxTranslatedEntries;
        private final BytesIndex index = new BytesIndex(0);
        /** For each id, the last page whose bounds took it in. */
        private int[] boundedInPage = new int[0];
        /** Held weakly, since it may be far larger than this column's share of memory. */
        private WeakReference<@Nullable BytesColumn> source = new WeakReference<>(null);
        /** One more than the id of each entry of {@code source}; zero until a row has used it. */
        private int[] idOfCode = new int[0];

        BytesDictionary(int maxTranslatedEntries) {
            this.maxTranslatedEntries = maxTranslatedEntries;
        }

        @Override
        public void encode(Column column, int from, int to, int[] ids, int at) {
            if (column instanceof DictionaryColumn coded && coded.dictionary().size() <= maxTranslatedEntries) {
                translate(coded, from, to, ids, at);
            } else {
                int[] found = new int[to - from];
                index.add(slice(column, from, to), found);
                System.arraycopy(found, 0, ids, at, found.length);
            }
            widenBounds(ids, at, at + to - from);
        }

        private static BytesColumn slice(Column column, int from, int to) {
            if (column instanceof DictionaryColumn coded) {
                return coded.dictionary().gather(coded.codes(), from, to);
            }
            BytesColumn plain = (BytesColumn) column;
            int[] offsets = from == 0 ? plain.offsets() : Arrays.copyOfRange(plain.offsets(), from, to + 1);
            return new BytesColumn(to - from, plain.bytes(), offsets, null);
        }

        private void translate(DictionaryColumn coded, int from, int to, int[] ids, int at) {
            BytesColumn values = coded.dictionary();
            if (source.get() != values) {
                source = new WeakReference<>(values);
                idOfCode = new int[values.size()];
            }
            int[] codes = coded.codes();
            int[] known = idOfCode;
            for (int row = from; row < to; row++) {
                int code = codes[row];
                if (known[code] == 0) {
                    known[code] = index.add(values.bytes(), values.offsets()[code], values.offsets()[code + 1]) + 1;
                }
                ids[at + row - from] = known[code] - 1;
            }
        }

        private void widenBounds(int[] ids, int from, int to) {
            BytesColumn entries = entries();
            if (boundedInPage.length < entries.size()) {
                boundedInPage = Arrays.copyOf(boundedInPage, entries.size() * 3 / 2);
            }
            int[] bounded = boundedInPage;
            int page = pageNumber;
            for (int i = from; i < to; i++) {
                int id = ids[i];
                if (bounded[id] != page) {
                    bounded[id] = page;
                    bounds.widen(entries.bytes(), entries.offsets()[id], entries.length(id));
                }
            }
        }

        @Override
        public BytesColumn entries() {
            return index.values();
        }

        @Override
        public long retainedBytes() {
            return index.retainedBytes() + 4L * (boundedInPage.length + idOfCode.length);
        }
    }
}
