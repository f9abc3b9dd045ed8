package io.millrace.formats.arrow;

import static io.millrace.formats.write.Rows.assertFails;
import static io.millrace.formats.write.Rows.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.PlainSize;
import io.millrace.core.ErrorCode;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileVersion;
import io.millrace.formats.ReadLog;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Table;
import io.millrace.formats.write.Rows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.TimeSecVector;
import org.apache.arrow.vector.TimeStampNanoVector;
import org.apache.arrow.vector.TimeStampSecTZVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.BlockSize;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.Parameters;
import org.apache.hadoop.fs.FileStatus;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Layouts that only other programs write. Each column has a value, a null and a value. */
class ForeignLayoutsTest {
    private static final DictionaryEncoding CODES = new DictionaryEncoding(7, false, new ArrowType.Int(8, true));

    private final BufferAllocator allocator = new RootAllocator();
    private final List<FieldVector> vectors = new ArrayList<>();
    private final VarCharVector words = new VarCharVector("words", allocator);
    private final MapDictionaryProvider dictionaries = new MapDictionaryProvider(new Dictionary(words, CODES));

    @TempDir
    Path folder;

    @AfterEach
    void release() {
        vectors.forEach(FieldVector::close);
        words.close();
        allocator.close();
    }

    private <V extends FieldVector> V add(V vector, BiConsumer<V, Integer> setter) {
        vector.allocateNew();
        setter.accept(vector, 0);
        setter.accept(vector, 2);
        vector.setValueCount(3);
        vectors.add(vector);
        return vector;
    }

    private void addCoded() {
        words.setSafe(0, "low".getBytes(UTF_8));
        words.setValueCount(3);
        words.setSafe(2, "high".getBytes(UTF_8));
        add(
                new TinyIntVector("coded", new FieldType(true, CODES.getIndexType(), CODES), allocator),
                (vector, row) -> vector.set(row, 2 - row));
    }

    private Table open(Path file) throws IOException {
        return ArrowTable.open(Rows.CONF, "input", Rows.statuses(file), ReadOptions.INFERRED);
    }

    private Table written(CodecType codec) throws IOException {
        Path file = folder.resolve("theirs.arrow");
        try (ArrowFileWriter writer = new ArrowFileWriter(
                new VectorSchemaRoot(vectors),
                dictionaries,
                Channels.newChannel(Files.newOutputStream(file)),
                Map.of(),
                IpcOption.DEFAULT,
                codec == CodecType.NO_COMPRESSION
                        ? NoCompressionCodec.Factory.INSTANCE
                        : CommonsCompressionFactory.INSTANCE,
                codec)) {
            writer.writeBatch();
        }
        return open(file);
    }

    @ParameterizedTest
    @EnumSource(CodecType.class)
    void areReadAsOurTypes(CodecType codec) throws IOException {
        add(new UInt1Vector("u8", allocator), (vector, row) -> vector.set(row, 255 - row));
        add(new UInt4Vector("u32", allocator), (vector, row) -> vector.set(row, row - 1));
        add(new UInt8Vector("u64", allocator), (vector, row) -> vector.set(row, row - 1L));
        add(new Float2Vector("half", allocator), (vector, row) -> vector.set(row, (short) (row == 0 ? 0xBE00 : 1)));
        add(new Decimal256Vector("d", allocator, 5, 2), (vector, row) -> vector.set(row, row - 1L));
        add(new DateMilliVector("day", allocator), (vector, row) -> vector.set(row, (row - 1) * 86_400_000L));
        add(new TimeStampNanoVector("ns", allocator), (vector, row) -> vector.set(row, (row - 1) * 1500L));
        add(new TimeStampSecTZVector("s", allocator, "Asia/Tokyo"), (vector, row) -> vector.set(row, row));
        add(new LargeVarCharVector("large", allocator), (vector, row) -> vector.set(row, ("é" + row).getBytes(UTF_8)));
        add(
                new ViewVarCharVector("view", allocator),
                (vector, row) -> vector.setSafe(row, "abcdefg".repeat(row + 1).getBytes(UTF_8)));
        add(
                new FixedSizeBinaryVector("fixed", allocator, 2),
                (vector, row) -> vector.set(row, new byte[] {1, row.byteValue()}));
        FixedSizeListVector pairs = FixedSizeListVector.empty("pairs", 2, allocator);
        IntVector elements = pairs.<IntVector>addOrGetVector(FieldType.nullable(new ArrowType.Int(32, true)))
                .getVector();
        add(pairs, (vector, row) -> {
            vector.setNotNull(row);
            elements.setSafe(2 * row, row);
        });
        addCoded();

        Table table = written(codec);
        assertThat(table.schema())
                .hasToString("u8 smallint, u32 bigint, u64 decimal(20,0), half float, d decimal(5,2), day date,"
                        + " ns timestamp_ntz, s timestamp, large string, view string, fixed binary,"
                        + " pairs list<element int>, coded string");
        List<String> expected = List.of(
                "255|4294967295|18446744073709551615|-1.5|-0.01|1969-12-31|1969-12-31T23:59:59.999998|1970-01-01T00:00"
                        + "|é0|abcdefg|0100|[0, null]|high",
                "∅" + "|∅".repeat(12),
                "253|1|1|5.9604645E-8|0.01|1970-01-02|1970-01-01T00:00:00.000001|1970-01-01T00:00:02"
                        + "|é2|abcdefgabcdefgabcdefg|0102|[2, null]|low");
        assertThat(read(table)).isEqualTo(expected);
        assertThat(read(table, 1)).isEqualTo(expected);
    }

    @Test
    void lz4BlocksMayReferToEarlierOnesAsPyarrowsDo() throws IOException {
        byte[] plain = "a phrase that recurs from block to block, ".repeat(1700).getBytes(UTF_8);
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        stored.writeBytes(
                ByteBuffer.allocate(8).putLong(Long.reverseBytes(plain.length)).array());
        Parameters linked = new Parameters(BlockSize.K64, false, false, true);
        try (OutputStream frame = new FramedLZ4CompressorOutputStream(stored, linked)) {
            frame.write(plain);
        }
        FileStatus status = Rows.statuses(Files.write(folder.resolve("buffer"), stored.toByteArray()))
                .get(0);
        try (MessageFile file = new MessageFile(Rows.CONF, FileVersion.of(status));
                BufferWindow buffer = new BufferWindow(file, 0, status.getLen(), FileCodec.LZ4)) {
            assertThat(buffer.slice(66_000, 5000)).isEqualTo(ByteBuffer.wrap(plain, 66_000, 5000));
        }
    }

    @Test
    void aStreamMayReplaceItsDictionary() throws IOException {
        addCoded();
        Path file = folder.resolve("theirs.arrows");
        try (ArrowStreamWriter writer =
                new ArrowStreamWriter(new VectorSchemaRoot(vectors), dictionaries, Files.newOutputStream(file))) {
            writer.writeBatch();
            words.reset();
            words.setSafe(2, "new".getBytes(UTF_8));
            words.setValueCount(3);
            writer.writeBatch();
        }
        assertThat(read(open(file))).containsExactly("high", "∅", "low", "new", "∅", "∅");
    }

    @Test
    void aBatchOfLongDictionaryEntriesCanBeSpelledOut() throws IOException {
        words.setSafe(0, new byte[100_000]);
        words.setValueCount(1);
        TinyIntVector codes = new TinyIntVector("coded", new FieldType(true, CODES.getIndexType(), CODES), allocator);
        vectors.add(codes);
        for (int row = 0; row < 400; row++) {
            codes.setSafe(row, 0);
        }
        codes.setValueCount(400);

        List<Batch> batches =
                Rows.batches(written(CodecType.NO_COMPRESSION).scan(List.of(0), null), Long.MAX_VALUE, ReadLog.STRICT);

        assertThat(batches.stream().mapToInt(Batch::size).sum()).isEqualTo(400);
        assertThat(batches).map(PlainSize::of).allMatch(bytes -> bytes <= Batch.TARGET_BYTES);
    }

    @Test
    void aTypeThatWeLackIsRefusedOnlyWhenSelected() throws IOException {
        add(new TimeSecVector("clock", allocator), (vector, row) -> vector.set(row, row));
        add(new IntVector("n", allocator), (vector, row) -> vector.set(row, row));
        Table table = written(CodecType.NO_COMPRESSION);
        assertFails(() -> read(table), ErrorCode.UNSUPPORTED, "\"clock\"", "Time");
        List<Batch> batches = Rows.batches(table.scan(List.of(1), null), Long.MAX_VALUE, ReadLog.STRICT);
        assertThat(Rows.spelled(table.schema().select(List.of(1)), batches)).containsExactly("0", "∅", "2");
    }
}
