package io.millrace.tuning.merge;

import io.millrace.tuning.sort.KeyOrder;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.IOUtils;

/**
 * Merges sorted sources with one comparison for each level of a tournament, most of them on cached key prefixes. Equal
 * keys come out in the order of their sources. A large value is read only when its key wins, so a wide merge holds one
 * of them and not one for each source. Closing the tree closes the sources.
 */
public final class LoserTree implements SortedRecords {
    private final SortedRecords[] sources;
    private final KeyOrder order;
    private final boolean prefixIsWholeKey;
    private final boolean[] exhausted;

    /** Node 0 holds the winner. Node n has the children 2n and 2n + 1, and source s is the leaf sources.length + s. */
    private final int[] nodeSources;
    /** With the top bit flipped, so that signed comparison orders them. */
    private final long[] nodePrefixes;

    private SortedRecords winner = this;
    private byte[] largeRecord = {};
    private boolean started;
    private boolean repeatsKey;

    public LoserTree(List<? extends SortedRecords> sources, KeyOrder order) {
        this.sources = sources.toArray(new SortedRecords[0]);
        this.order = order;
        prefixIsWholeKey = order.prefixIsWholeKey();
        exhausted = new boolean[sources.size()];
        nodeSources = new int[sources.size()];
        nodePrefixes = new long[sources.size()];
    }

    @Override
    public boolean next() throws IOException {
        if (!findWinner()) {
            return false;
        }
        byte[] used = winner.readValue(largeRecord);
        if (used != largeRecord) {
            largeRecord = used;
        }
        return true;
    }

    private boolean findWinner() throws IOException {
        if (!started) {
            return start();
        }
        int source = nodeSources[0];
        long prefix = advance(source);
        // Whatever lost to a key loses to the same key from the same source.
        repeatsKey = prefix == nodePrefixes[0] && !exhausted[source] && winner.repeatsKey();
        if (repeatsKey) {
            return true;
        }
        for (int node = (sources.length + source) >> 1; node > 0; node >>= 1) {
            long rivalPrefix = nodePrefixes[node];
            int rival = nodeSources[node];
            // Either side is as likely to win, so a mask is cheaper than a branch.
            long swap = rivalPrefix < prefix ? -1 : 0;
            if (rivalPrefix == prefix && winsTie(rival, source)) {
                swap = -1;
            }
            long prefixChange = (rivalPrefix ^ prefix) & swap;
            int sourceChange = (rival ^ source) & (int) swap;
            nodePrefixes[node] = rivalPrefix ^ prefixChange;
            nodeSources[node] = rival ^ sourceChange;
            prefix ^= prefixChange;
            source ^= sourceChange;
        }
        return crown(source, prefix);
    }

    private boolean start() throws IOException {
        started = true;
        if (sources.length == 0) {
            return false;
        }
        long[] prefixes = new long[sources.length];
        for (int source = 0; source < sources.length; source++) {
            prefixes[source] = advance(source);
        }
        int first = play(1, prefixes);
        return crown(first, prefixes[first]);
    }

    /** Fills in the losers at and below a node, and returns the source that wins there. */
    private int play(int node, long[] prefixes) {
        if (node >= sources.length) {
            return node - sources.length;
        }
        int left = play(2 * node, prefixes);
        int right = play(2 * node + 1, prefixes);
        boolean leftWins = prefixes[left] == prefixes[right] ? winsTie(left, right) : prefixes[left] < prefixes[right];
        nodeSources[node] = leftWins ? right : left;
        nodePrefixes[node] = prefixes[nodeSources[node]];
        return leftWins ? left : right;
    }

    private boolean crown(int source, long prefix) {
        nodeSources[0] = source;
        nodePrefixes[0] = prefix;
        winner = sources[source];
        return !exhausted[source];
    }

    private long advance(int source) throws IOException {
        SortedRecords records = sources[source];
        if (!records.nextKey()) {
            exhausted[source] = true;
            return Long.MAX_VALUE;
        }
        return order.prefix(records.bytes(), records.keyStart(), records.keyLength()) ^ Long.MIN_VALUE;
    }

    /** Whether the first of two sources with equal prefixes goes before the second. */
    private boolean winsTie(int first, int second) {
        if (exhausted[first] || exhausted[second]) {
            return exhausted[second];
        }
        if (prefixIsWholeKey) {
            return first < second;
        }
        SortedRecords a = sources[first];
        SortedRecords b = sources[second];
        int comparison = order.compare(a.bytes(), a.keyStart(), a.keyLength(), b.bytes(), b.keyStart(), b.keyLength());
        return comparison < 0 || (comparison == 0 && first < second);
    }

    @Override
    public byte[] bytes() {
        return winner.bytes();
    }

    @Override
    public int keyStart() {
        return winner.keyStart();
    }

    @Override
    public int keyLength() {
        return winner.keyLength();
    }

    @Override
    public int valueLength() {
        return winner.valueLength();
    }

    @Override
    public boolean repeatsKey() {
        return repeatsKey;
    }

    @Override
    public void close() {
        IOUtils.closeStreams(sources);
    }
}
