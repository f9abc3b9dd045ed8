package io.millrace.formats.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.formats.Scan;
import io.millrace.formats.Table;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On HDFS every read is a request to a DataNode. The file has 1,000 pages of 1,000 rows in each column. */
class ReadAheadTest {
    private static final List<Integer> READS = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void rowsInEveryPageAreFetchedInFewRequests() throws IOException {
        assertThat(readOneRowIn(1000)).hasSizeLessThan(100);
    }

    @Test
    void rowsInFewPagesAreFetchedWithLittleElse() throws IOException {
        long bytes = readOneRowIn(50_000).stream().mapToLong(Integer::longValue).sum();
        assertThat(bytes).isLessThan(Files.size(folder.resolve("f")) / 10);
    }

    /** The lengths of the reads. */
    private List<Integer> readOneRowIn(int rows) throws IOException {
        Random random = new Random(1);
        Path file = ParquetJava.write(
                folder.resolve("f"),
                "required int64 flag; required int64 noise;",
                writer -> writer.withPageRowCountLimit(1000).withDictionaryEncoding("noise", false),
                1_000_000,
                row -> List.of(row % rows == 500 ? 1L : 0L, random.nextLong()));
        Scans.CONF.setClass("fs.noting.impl", NotingFileSystem.class, FileSystem.class);
        Table table = Scans.open("noting://" + file);
        Scan scan = table.scan(List.of(0, 1), Scans.compare(Scans.column(table, "flag"), "=", 1L));

        READS.clear();
        assertThat(Scans.ids(Scans.batches(scan))).hasSize(1_000_000 / rows).containsOnly(1);
        return READS;
    }

    static final class NotingFileSystem extends RawLocalFileSystem {
        @Override
        public URI getUri() {
            return URI.create("noting:///");
        }

        @Override
        public FSDataInputStream open(org.apache.hadoop.fs.Path file, int bufferSize) throws IOException {
            return new FSDataInputStream(super.open(file, bufferSize)) {
                @Override
                public void readFully(long position, byte[] target, int at, int length) throws IOException {
                    READS.add(length);
                    super.readFully(position, target, at, length);
                }
            };
        }
    }
}
