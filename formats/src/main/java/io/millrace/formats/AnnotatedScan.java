package io.millrace.formats;

import io.millrace.columnar.batch.Batch;
import java.io.IOException;
import java.util.List;

/** A scan whose description has some text before and after it. */
public record AnnotatedScan(Scan files, String before, String after) implements Scan {
    @Override
    public long rows() {
        return files.rows();
    }

    @Override
    public long storedBytes() {
        return files.storedBytes();
    }

    @Override
    public long filesToOpen() {
        return files.filesToOpen();
    }

    @Override
    public long decodedBytes(int column) {
        return files.decodedBytes(column);
    }

    @Override
    public String describe() {
        return before + files.describe() + after;
    }

    @Override
    public List<Split> splits(long targetBytes) throws IOException {
        return files.splits(targetBytes);
    }

    @Override
    public List<Batch> sample(int rows) throws IOException {
        return files.sample(rows);
    }

    @Override
    public boolean isCertain() {
        return files.isCertain();
    }
}
