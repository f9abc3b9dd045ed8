package io.millrace.formats.parquet.read;

import io.millrace.formats.RowRanges;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The rows that a scan reads of some files, numbered from 0. Each file has some. */
final class ScannedRows {
    private final List<FileScan> files;
    private final long[] starts;

    ScannedRows(List<FileScan> files) {
        this.files = files;
        starts = new long[files.size() + 1];
        for (int file = 0; file < files.size(); file++) {
            starts[file + 1] = starts[file] + files.get(file).rows();
        }
    }

    List<FileScan> files() {
        return files;
    }

    long count() {
        return starts[files.size()];
    }

    /** The pieces that hold just the rows with these numbers. */
    List<Piece> pick(RowRanges numbers) throws IOException {
        List<Piece> picked = new ArrayList<>();
        int nextFile = 0;
        for (int range = 0; range < numbers.count(); range++) {
            int found = Arrays.binarySearch(starts, numbers.from(range));
            nextFile = Math.max(nextFile, found >= 0 ? found : -found - 2);
            for (; starts[nextFile] < numbers.to(range); nextFile++) {
                long number = starts[nextFile];
                for (Piece piece : files.get(nextFile).pieces()) {
                    RowRanges rows = piece.ranges().pick(numbers, number);
                    if (rows.count() > 0) {
                        picked.add(piece.withRanges(rows));
                    }
                    number += piece.ranges().rows();
                }
            }
        }
        return picked;
    }
}
