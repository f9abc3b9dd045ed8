package io.millrace.tuning.sort;

import java.io.IOException;
import java.util.List;

/** Merges cursors through a tree of losers. Of equal keys, those of an earlier cursor come first. */
final class MergedRecords extends SortedRecords {
    private final SortedRecords[] sources;
    private final SortKey[] keys;
    private final boolean[] live;
    /** Node 0 is the winner. Each other node is the loser of the match between the winners below it. */
    private final int[] tree;

    private boolean started;

    MergedRecords(List<? extends SortedRecords> sources, KeyOrder order) {
        this.sources = sources.toArray(new SortedRecords[0]);
        keys = new SortKey[sources.size()];
        for (int source = 0; source < keys.length; source++) {
            keys[source] = new SortKey(order);
        }
        live = new boolean[keys.length];
        tree = new int[keys.length];
    }

    @Override
    boolean open(int partition) throws IOException {
        for (int source = 0; source < sources.length; source++) {
            live[source] = false;
            if (sources[source].open(partition)) {
                advance(source);
            }
        }
        tree[0] = play(1);
        started = false;
        return live[tree[0]];
    }

    private int play(int node) {
        if (node >= tree.length) {
            return node - tree.length;
        }
        int a = play(2 * node);
        int b = play(2 * node + 1);
        boolean aWins = beats(a, b);
        tree[node] = aWins ? b : a;
        return aWins ? a : b;
    }

    @Override
    boolean next() throws IOException {
        int winner = tree[0];
        if (started && live[winner]) {
            advance(winner);
            for (int node = (winner + tree.length) / 2; node > 0; node /= 2) {
                int loser = tree[node];
                if (beats(loser, winner)) {
                    tree[node] = winner;
                    winner = loser;
                }
            }
            tree[0] = winner;
        }
        started = true;
        SortedRecords source = sources[winner];
        keyBytes = source.keyBytes;
        keyStart = source.keyStart;
        keyLength = source.keyLength;
        valueBytes = source.valueBytes;
        valueStart = source.valueStart;
        valueLength = source.valueLength;
        count = source.count;
        return live[winner];
    }

    private void advance(int source) throws IOException {
        SortedRecords records = sources[source];
        live[source] = records.next();
        if (live[source]) {
            keys[source].set(records.keyBytes, records.keyStart, records.keyLength);
        }
    }

    private boolean beats(int a, int b) {
        if (!live[a] || !live[b]) {
            return live[a];
        }
        int sign = keys[a].compare(keys[b]);
        return sign < 0 || (sign == 0 && a < b);
    }
}
