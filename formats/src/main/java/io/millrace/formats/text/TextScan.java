package io.millrace.formats.text;

import io.millrace.columnar.batch.Batch;
import io.millrace.core.ByteSize;
import io.millrace.core.MillraceException;
import io.millrace.formats.BlockHosts;
import io.millrace.formats.Parallel;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import io.millrace.formats.Shares;
import io.millrace.formats.Split;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** A read of text files, whatever their records are. Its sizes are estimates, made when first asked for. */
public final class TextScan implements Scan {
    /** From this size on, a file that one task must read alone is worth a mention. */
    private static final long LARGE_FILE_BYTES = 32 << 20;

    /** Opening a file takes about as long as reading this much. */
    private static final long OPENING_BYTES = 16 << 10;

    private static final int MAX_PIECES = 1 << 20;

    private final Configuration conf;
    private final String format;
    private final List<TextSource> sources;
    private final TextSampler sampler;

    /** {@code format} starts the description. */
    public TextScan(Configuration conf, String format, List<TextSource> sources, int columns, ReadOptions options) {
        this.conf = conf;
        this.format = format;
        this.sources = List.copyOf(sources);
        this.sampler = new TextSampler(conf, this.sources, columns, options);
    }

    @Override
    public long rows() {
        return sampler.size().rows();
    }

    @Override
    public long storedBytes() {
        return sources.stream().mapToLong(source -> source.file().length()).sum();
    }

    @Override
    public long decodedBytes(int column) {
        return sampler.size().decodedBytes()[column];
    }

    @Override
    public List<Batch> sample(int rows) throws IOException {
        return sampler.sample(rows);
    }

    @Override
    public boolean isCertain() {
        return false;
    }

    @Override
    public String describe() {
        String summary = format + ", " + sources.size() + (sources.size() == 1 ? " file, " : " files, ")
                + ByteSize.format(storedBytes());
        TextFile largest = sources.stream()
                .map(TextSource::file)
                .filter(file -> file.length() >= LARGE_FILE_BYTES && !file.isPlain())
                .max(Comparator.comparingLong(TextFile::length))
                .orElse(null);
        try {
            return largest == null || largest.isSplittable(conf) ? summary : summary + "; " + mending(largest);
        } catch (IOException e) {
            throw MillraceException.from(e);
        }
    }

    private static String mending(TextFile file) {
        String quoted = "'" + file.path().toString().replace("'", "'\\''") + "'";
        return file.path().getName()
                + " cannot be split, so one task reads all of it. Mend that once with: millrace convert " + quoted
                + (file.isUtf8() ? "" : " --encoding " + file.encoding()) + " -o NEW_FOLDER";
    }

    @Override
    public List<Split> splits(long targetBytes) throws IOException {
        List<TextSource> filled =
                sources.stream().filter(source -> source.file().length() > 0).toList();
        BlockHosts hosts = new BlockHosts(
                conf, filled.stream().map(source -> source.file().status()).toList());
        int threads = storedBytes() > targetBytes ? Parallel.WAITING_THREADS : 1;
        List<TextSplit.Part> parts = new ArrayList<>();
        Parallel.map(filled, threads, source -> cut(source, targetBytes)).forEach(parts::addAll);
        List<Split> splits = new ArrayList<>();
        for (List<TextSplit.Part> share :
                combine(hosts.groupedByHost(parts, part -> part.piece().file().path()), targetBytes)) {
            List<BlockHosts.Extent> extents = share.stream()
                    .map(TextSplit.Part::piece)
                    .map(piece -> new BlockHosts.Extent(piece.file().path(), piece.start(), piece.end()))
                    .toList();
            splits.add(new TextSplit(share, hosts.holding(extents)));
        }
        return splits;
    }

    private List<TextSplit.Part> cut(TextSource source, long targetBytes) throws IOException {
        long wanted = (source.file().length() - 1) / targetBytes + 1;
        int count = wanted > 1 && source.file().isSplittable(conf) ? (int) Math.min(wanted, MAX_PIECES) : 1;
        return source.cut(conf, count).stream()
                .map(piece -> new TextSplit.Part(source, piece))
                .toList();
    }

    /** As few shares as the target allows. */
    private static List<List<TextSplit.Part>> combine(List<TextSplit.Part> parts, long targetBytes) {
        long bytes = parts.stream().mapToLong(TextSplit.Part::storedBytes).sum();
        return Shares.deal(parts, part -> part.storedBytes() + OPENING_BYTES, Math.max(0, bytes - 1) / targetBytes + 1);
    }
}
