package io.millrace.formats.text;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Chooses places, evenly spread over the bytes of some files, at which to read a little. */
public final class Probes {
    /** Each place in a compressed file costs a whole block. */
    private static final int MOST_IN_COMPRESSED_FILE = 4;

    private static final long LEAST_COMPRESSED_BYTES_APART = 1 << 20;

    /**
     * The start of a piece.
     *
     * @param file a position in the list of files
     * @param share how much of all the files' bytes it stands for
     */
    public record Probe(int file, TextPiece piece, double share) {}

    private Probes() {}

    /** At most so many probes, in order. Their pieces do not overlap. */
    public static List<Probe> spread(Configuration conf, List<TextFile> files, int places) throws IOException {
        double totalBytes = files.stream().mapToLong(TextFile::length).sum();
        List<Probe> probes = new ArrayList<>();
        long passedBytes = 0;
        int placed = 0;
        for (int index = 0; index < files.size(); index++) {
            TextFile file = files.get(index);
            passedBytes += file.length();
            int due = (int) Math.ceil(passedBytes / totalBytes * places) - placed;
            placed += due;
            long most = file.compressed()
                    ? Math.min(MOST_IN_COMPRESSED_FILE, 1 + file.length() / LEAST_COMPRESSED_BYTES_APART)
                    : file.length();
            int count = (int) Math.min(due, most);
            if (count > 1 && !file.isSplittable(conf)) {
                count = 1;
            }
            for (int ordinal = 0; ordinal < count; ordinal++) {
                probes.add(new Probe(index, new TextPiece(file, ordinal, count), (double) due / count / places));
            }
        }
        return probes;
    }
}
