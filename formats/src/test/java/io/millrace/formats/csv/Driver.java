package io.millrace.formats.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.ReadLog;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Table;
import io.millrace.formats.text.TextFixture;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;

/** Reads CSV files by the driver's contract: it checks that guessed bounds chain, and starts again after a wrong guess. */
final class Driver implements ReadLog {
    final List<BadRecord> rejected = new ArrayList<>();
    ReadOptions options;
    Table table;

    private final Map<String, List<long[]>> stretches = new HashMap<>();

    Driver(ReadOptions options) {
        this.options = options;
    }

    List<List<Object>> read(List<FileStatus> files, long splitBytes) throws IOException {
        rejected.clear();
        stretches.clear();
        table = CsvTable.open(TextFixture.CONF, "input", files, options);
        boolean boundsWrong = true;
        try {
            List<List<Object>> rows = TextFixture.rows(table, splitBytes, this);
            if (stretches.values().stream().allMatch(Driver::chains)) {
                return rows;
            }
        } catch (MillraceException failure) {
            boundsWrong = failure.code() == ErrorCode.SPLIT_MISGUESSED;
            if (!boundsWrong && failure.code() != ErrorCode.TYPE_MISGUESSED) {
                throw failure;
            }
        }
        assertThat(boundsWrong ? options.scansBounds() : options.infersFromAll())
                .as("a second wrong guess")
                .isFalse();
        options = new ReadOptions(
                options.values(),
                options.scansBounds() || boundsWrong,
                options.infersFromAll() || !boundsWrong,
                options.skipsBadRecords());
        return read(files, splitBytes);
    }

    private static boolean chains(List<long[]> ofFile) {
        return IntStream.range(1, ofFile.size()).allMatch(at -> ofFile.get(at)[0] == ofFile.get(at - 1)[1]);
    }

    @Override
    public void rejected(BadRecord record) {
        if (!options.skipsBadRecords()) {
            throw record.failure();
        }
        rejected.add(record);
    }

    @Override
    public void covered(String file, long from, long to) {
        stretches.computeIfAbsent(file, first -> new ArrayList<>()).add(new long[] {from, to});
    }
}
