package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Scans.assertFails;
import static io.millrace.formats.parquet.read.Scans.open;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Field;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Scan;
import io.millrace.formats.Table;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DamagedFilesTest {
    @TempDir
    Path folder;

    private Path numbers() throws IOException {
        return ParquetJava.write(
                folder.resolve("f"), "required int64 n;", writer -> writer, 100, row -> List.of((long) row));
    }

    @Test
    void namesFileColumnAndOffsetOfABadChecksum() throws IOException {
        Path file = numbers();
        byte[] bytes = Files.readAllBytes(file);
        bytes[400] ^= 1;
        Files.write(file, bytes);
        assertFails(
                () -> Scans.rows(open(file), 1),
                ErrorCode.CORRUPT_FILE,
                file.toString(),
                "\"n\"",
                "offset 4:",
                "checksum");
    }

    @Test
    void refusesEveryTruncation() throws IOException {
        Path file = numbers();
        byte[] bytes = Files.readAllBytes(file);
        for (int length = 0; length < bytes.length; length += 4) {
            Files.write(file, Arrays.copyOf(bytes, length));
            assertFails(() -> open(file), ErrorCode.CORRUPT_FILE, file.toString());
        }
    }

    @Test
    void refusesAFileThatChangedAfterPlanning() throws IOException {
        Path file = numbers();
        Scan scan = Scans.all(open(file));
        ParquetJava.editFooter(file, footer -> footer.setCreated_by("another"));
        assertFails(() -> Scans.batches(scan), ErrorCode.IO_ERROR, file.toString(), "changed");
    }

    @Test
    void refusesARowCountThatTheColumnsContradict() throws IOException {
        Path file = numbers();
        ParquetJava.editFooter(file, footer -> footer.getRow_groups().get(0).setNum_rows(99));
        assertFails(() -> open(file), ErrorCode.CORRUPT_FILE, "number of rows");
    }

    @Test
    void refusesAnUnknownCodecBeforeAnyTask() throws IOException {
        Path file = numbers();
        ParquetJava.editFooter(
                file,
                footer -> footer.getRow_groups()
                        .get(0)
                        .getColumns()
                        .get(0)
                        .getMeta_data()
                        .setCodec(CompressionCodec.BROTLI));
        assertFails(() -> Scans.all(open(file)), ErrorCode.UNSUPPORTED_FILE, "BROTLI");
    }

    @Test
    void refusesEndlesslyNestedMetadata() throws IOException {
        byte[] bytes = new byte[1 << 20];
        Arrays.fill(bytes, (byte) 0xFC);
        Bytes.putInt(bytes, bytes.length - 8, bytes.length - 12);
        System.arraycopy("PAR1".getBytes(UTF_8), 0, bytes, bytes.length - 4, 4);
        Path file = Files.write(folder.resolve("f"), bytes);
        assertFails(() -> open(file), ErrorCode.CORRUPT_FILE, "footer");
    }

    /** Without checksums a changed value cannot be noticed, but nothing else may go wrong. */
    @ParameterizedTest
    @CsvSource({"PARQUET_1_0, UNCOMPRESSED", "PARQUET_2_0, UNCOMPRESSED", "PARQUET_1_0, SNAPPY", "PARQUET_2_0, ZSTD"})
    @Tag("slow")
    void survivesRandomDamageInLittleMemory(WriterVersion version, CompressionCodecName codec) throws IOException {
        Path file = AllTypes.write(
                folder.resolve("f"),
                200,
                writer -> writer.withWriterVersion(version)
                        .withCompressionCodec(codec)
                        .withPageRowCountLimit(40)
                        .withDictionaryPageSize(200)
                        .withPageWriteChecksumEnabled(false));
        byte[] sound = Files.readAllBytes(file);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Random random = new Random(3);
        int noticed = 0;
        for (int round = 0; round < 500; round++) {
            Files.write(file, damage(sound, random));
            long allocatedBefore = threads.getCurrentThreadAllocatedBytes();
            try {
                readEveryColumn(open(file));
            } catch (MillraceException e) {
                assertThat(e.code())
                        .isIn(
                                ErrorCode.CORRUPT_FILE,
                                ErrorCode.UNSUPPORTED_FILE,
                                ErrorCode.UNSUPPORTED,
                                ErrorCode.ARITHMETIC_OVERFLOW);
                noticed++;
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - allocatedBefore)
                    .isLessThan(64L << 20);
        }
        assertThat(noticed).isGreaterThan(100);
    }

    private static byte[] damage(byte[] sound, Random random) {
        byte[] bytes = sound.clone();
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            int at = random.nextInt(bytes.length - 8);
            switch (random.nextInt(3)) {
                case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                case 1 -> bytes[at] = (byte) random.nextInt();
                default -> Bytes.putInt(bytes, at, 0x7FFF_FFFE); // Large as an integer and as a varint.
            }
        }
        return bytes;
    }

    private static void readEveryColumn(Table table) throws IOException {
        Field first = table.schema().field(0);
        Expr filter = Scans.compare(new Expr.ColumnRef(0, first.name(), first.type()), ">", 50L);
        Scan scan = table.scan(IntStream.range(0, table.schema().size()).boxed().toList(), filter);
        Scans.rows(table.schema(), Scans.batches(scan));
    }
}
