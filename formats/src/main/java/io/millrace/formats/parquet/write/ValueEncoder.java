package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * What depends on a column's type: its PLAIN form, its bounds and its dictionary. Callers pass ranges of rows that hold
 * no nulls, except to {@link #plainBytes}. It orders bounds as Parquet does for the type.
 */
interface ValueEncoder extends Comparator<byte[]> {
    static ValueEncoder of(DataType type) {
        if (type.isBytes()) {
            return new BytesEncoder(type.kind() == DataType.Kind.STRING);
        }
        if (type.kind() == DataType.Kind.BOOLEAN) {
            return new BooleanEncoder();
        }
        return type.isWide() ? new WideDecimalEncoder(ParquetSchema.fixedLength(type)) : new NumberEncoder(type);
    }

    /** At least the bytes that {@link #writePlain} would add. */
    long plainBytes(Column column, int from, int to);

    /** Adds values to the page and to its bounds. */
    void writePlain(Column column, int from, int to, ByteBuilder page);

    /** The bounds of a page that has values, or null if it has none to trust. The next page starts afresh. */
    @Nullable
    Bounds endPage();

    /** An empty dictionary, if the type gains from one. The caller gives it up once it outgrows {@code heapBytes}. */
    default @Nullable Dictionary newDictionary(long heapBytes) {
        return null;
    }

    /** The distinct values of a column chunk, numbered from zero. */
    interface Dictionary {
        /** Adds values to the dictionary and to the page's bounds, and puts their ids from {@code ids[at]} on. */
        void encode(Column column, int from, int to, int[] ids, int at);

        /** The values, each in the row of its id. Valid until the next call of {@link #encode}. */
        Column entries();

        long retainedBytes();
    }
}
