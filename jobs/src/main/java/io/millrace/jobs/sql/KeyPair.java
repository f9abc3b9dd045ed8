package io.millrace.jobs.sql;

import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** An equality between an expression over a join's left input and one over its right, both numbered as in the join. */
record KeyPair(RexNode left, RexNode right) {
    static Optional<KeyPair> of(RexNode condition, int leftWidth) {
        if (condition instanceof RexCall call && Rexes.calls(call, "=")) {
            RexNode first = call.getOperands().get(0);
            RexNode second = call.getOperands().get(1);
            if (straddles(Rexes.columns(first), Rexes.columns(second), leftWidth)) {
                return Optional.of(new KeyPair(first, second));
            }
            if (straddles(Rexes.columns(second), Rexes.columns(first), leftWidth)) {
                return Optional.of(new KeyPair(second, first));
            }
        }
        return Optional.empty();
    }

    private static boolean straddles(ImmutableBitSet left, ImmutableBitSet right, int leftWidth) {
        return !left.isEmpty() && left.length() <= leftWidth && right.nextSetBit(0) >= leftWidth;
    }
}
