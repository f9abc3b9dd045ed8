package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Thrift.required;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.MalformedException;
import io.millrace.formats.parquet.read.StoredColumn.Meaning;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Looks constants up in a chunk's bloom filter, fetching only the block that each one hashes to. */
final class BloomFilters {
    private static final int BLOCK_BYTES = 32;
    private static final int MAX_HEADER_BYTES = 256;

    /** More would cost many reads, and one of them would likely be a false hit. */
    private static final int MAX_CONSTANTS = 64;

    private BloomFilters() {}

    /** False only if the chunk holds none of the constants, which have the table's type. */
    static boolean mayHold(OpenFile file, ChunkSummary summary, List<Expr.Literal> constants) throws IOException {
        if (constants.size() > MAX_CONSTANTS) {
            return true;
        }
        StoredColumn stored = summary.chunk().column();
        long start = summary.bloomFilterStart();
        try {
            BloomFilterHeader header = new BloomFilterHeader();
            int headerBytes = (int) Math.min(MAX_HEADER_BYTES, file.version().length() - start);
            long bits = start + Thrift.read(file.read(start, headerBytes), header);
            if (!required(header.getAlgorithm()).isSetBLOCK()
                    || !required(header.getHash()).isSetXXHASH()
                    || !required(header.getCompression()).isSetUNCOMPRESSED()) {
                return true;
            }
            int blocks = header.getNumBytes() / BLOCK_BYTES;
            MalformedException.check(blocks > 0 && header.getNumBytes() % BLOCK_BYTES == 0, "its size is impossible");
            for (Expr.Literal constant : constants) {
                if (constant.value() != null && mayHold(file, bits, blocks, plain(stored, constant))) {
                    return true;
                }
            }
            return false;
        } catch (RuntimeException e) {
            throw file.version().corrupt("the bloom filter of \"" + stored.name() + "\"", start, e);
        }
    }

    private static boolean mayHold(OpenFile file, long bits, int blocks, byte @Nullable [] plain) throws IOException {
        if (plain == null) {
            return true;
        }
        byte[] block = new byte[BLOCK_BYTES];
        long hash = new BlockSplitBloomFilter(block).hash(Binary.fromConstantByteArray(plain));
        long number = ((hash >>> 32) * blocks) >>> 32;
        System.arraycopy(file.read(bits + number * BLOCK_BYTES, BLOCK_BYTES).bytes(), 0, block, 0, BLOCK_BYTES);
        return new BlockSplitBloomFilter(block).findHash(hash);
    }

    /**
     * The one stored form that can equal a constant, or null if there may be several. A constant that the file's type
     * cannot hold equals nothing in it, so it does no harm that such a one is cut to fit.
     */
    private static byte @Nullable [] plain(StoredColumn stored, Expr.Literal constant) {
        Object value = requireNonNull(constant.value());
        Meaning meaning = stored.meaning();
        if (stored.julian()
                || (stored.type().kind() == DataType.Kind.DATE
                        && constant.type().kind() != DataType.Kind.DATE)
                || stored.physical() == StoredColumn.Physical.BOOLEAN
                || (meaning != Meaning.ITSELF && meaning != Meaning.UNSIGNED && meaning != Meaning.MILLIS)) {
            return null;
        }
        if (stored.type().isBytes()) {
            return value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
        }
        long bits;
        if (stored.type().isFloating()) {
            double real = ((Number) value).doubleValue();
            if (real == 0 || Double.isNaN(real)) {
                return null;
            }
            bits = stored.width() == Float.BYTES ? Float.floatToIntBits((float) real) : Double.doubleToLongBits(real);
        } else if (value instanceof Number number) {
            BigDecimal exact = number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
            bits = exact.movePointRight(stored.type().scale()).longValue();
        } else {
            long ticks = ((LongColumn) Values.column(constant.type(), List.of(value))).values()[0];
            bits = meaning == Meaning.MILLIS ? ticks / 1000 : ticks;
        }
        byte[] plain = new byte[Long.BYTES];
        Bytes.putLong(plain, 0, bits);
        return Arrays.copyOf(plain, stored.width());
    }
}
