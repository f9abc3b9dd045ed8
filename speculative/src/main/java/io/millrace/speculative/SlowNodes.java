package io.millrace.speculative;

import java.util.HashMap;
import java.util.Map;

/** A node is slow when at least two of its attempts are, and they are the most of those that could be measured. */
final class SlowNodes {
    private static final int LEAST_WITNESSES = 2;

    private final Map<String, Votes> votesByNode = new HashMap<>();

    private static final class Votes {
        int slow;
        int all;
    }

    void add(String node, boolean slow) {
        Votes votes = votesByNode.computeIfAbsent(node, same -> new Votes());
        votes.all++;
        votes.slow += slow ? 1 : 0;
    }

    boolean contains(String node) {
        Votes votes = votesByNode.get(node);
        return votes != null && votes.slow >= LEAST_WITNESSES && 2 * votes.slow > votes.all;
    }
}
