package io.millrace.formats.csv;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.ReadLog;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.text.Probes;
import io.millrace.formats.text.TextFile;
import io.millrace.formats.text.TextPiece;
import io.millrace.formats.text.TextWindow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Settles the format of each column from the values in a sample of the files, or in all of them. */
final class Inference {
    /** An input of up to this size, in no more than so many files, is read whole. */
    private static final long SMALL_INPUT_BYTES = 256 << 10;

    private static final int MOST_FILES = 64;
    private static final int PLACES = 16;
    private static final int FIRST_PLACE_BYTES = 64 << 10;
    private static final int PLACE_BYTES = 12 << 10;
    private static final long ALL = Long.MAX_VALUE;

    private final Configuration conf;
    private final List<TextFile> files;
    private final List<Header> headers;
    private final TableColumns columns;
    private final ReadOptions options;
    private final List<Evidence> evidence = new ArrayList<>();
    private boolean faulty;

    Inference(
            Configuration conf,
            List<TextFile> files,
            List<Header> headers,
            TableColumns columns,
            Spellings spellings,
            ReadOptions options) {
        this.conf = conf;
        this.files = files;
        this.headers = headers;
        this.columns = columns;
        this.options = options;
        for (int column = 0; column < columns.names().size(); column++) {
            evidence.add(new Evidence(spellings, columns.givenType(column)));
        }
    }

    List<ColumnFormat> formats() throws IOException {
        List<TextFile> filled = files.stream()
                .filter(file -> !headers.get(file.index()).isEmptyFile())
                .toList();
        boolean small = filled.size() <= MOST_FILES
                && filled.stream().mapToLong(TextFile::length).sum() <= SMALL_INPUT_BYTES;
        boolean complete = true;
        if (options.infersFromAll() || small) {
            for (TextFile file : filled) {
                complete &= read(TextPiece.whole(file), options.infersFromAll() ? ALL : 4 * SMALL_INPUT_BYTES);
            }
        } else {
            complete = false;
            sample(filled);
        }
        int mark = agreed(evidence.stream().mapToInt(Evidence::markShown));
        int order = agreed(evidence.stream().mapToInt(Evidence::orderShown));
        List<ColumnFormat> formats = new ArrayList<>();
        for (Evidence seen : evidence) {
            String name = columns.names().get(formats.size());
            if (seen.marksTotals()) {
                throw new MillraceException(
                        ErrorCode.AMBIGUOUS_INPUT,
                        files.get(0).path() + " seems to have a row of totals, marked in column \"" + name
                                + "\". Give --schema '" + name
                                + " string' to read it as data, and --where to leave it out.");
            }
            formats.add(seen.format(name, mark, order, complete));
        }
        return formats;
    }

    /** The sign that all who have one share, else 0. */
    private static int agreed(IntStream signs) {
        return signs.distinct().sum();
    }

    /** Reads at places spread over the bytes, and in one file for each set of column names. */
    private void sample(List<TextFile> filled) throws IOException {
        Set<List<String>> sampledNames = new HashSet<>();
        for (Probes.Probe probe : Probes.spread(conf, filled, PLACES)) {
            read(probe.piece(), sampledNames.isEmpty() ? FIRST_PLACE_BYTES : PLACE_BYTES);
            sampledNames.add(headers.get(probe.piece().file().index()).names());
        }
        for (TextFile file : filled) {
            if (sampledNames.size() < MOST_FILES
                    && sampledNames.add(headers.get(file.index()).names())) {
                read(TextPiece.whole(file), PLACE_BYTES);
            }
        }
    }

    /** Takes in about so much text from the start of a piece, and tells whether that was all. */
    private boolean read(TextPiece piece, long textBytes) throws IOException {
        int file = piece.file().index();
        Layout layout = headers.get(file).layout();
        boolean guessed = piece.ordinal() > 0;
        faulty = false;
        ReadLog log = guessed || options.skipsBadRecords() ? record -> faulty = true : ReadLog.STRICT;
        try (TextWindow window = new TextWindow(conf, piece, (int) Math.min(textBytes, TextWindow.READING_BYTES))) {
            Bounds.enter(window, layout);
            long start = window.offset();
            Records records = new Records(window, layout, log);
            while (window.offset() - start < textBytes / 2) {
                int rows = records.next();
                // After a wrong guess, text from inside a field would pass for values.
                if (rows == 0 || (guessed && faulty)) {
                    return rows == 0;
                }
                for (int column = 0; column < evidence.size(); column++) {
                    int field = columns.field(file, column);
                    if (field >= 0) {
                        evidence.get(column).add(records, rows, field);
                    }
                }
            }
            return false;
        }
    }
}
