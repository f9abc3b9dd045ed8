package io.millrace.combiners.fold;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * How two values of one key become one. Integers are merged only if the exact result fits their class, so that it does
 * not matter in how many bits the reducer goes on.
 */
public record ValueFold(FoldOperator operator, ValueKind kind) {
    /** Holds the fold, and a checksum of the settings for which it was proved. */
    public static final String KEY = "millrace.combiner.fold";

    private static final List<String> PROVED_SETTINGS = List.of(
            MRJobConfig.REDUCE_CLASS_ATTR,
            "mapred.reducer.class",
            MRJobConfig.MAP_OUTPUT_KEY_CLASS,
            MRJobConfig.MAP_OUTPUT_VALUE_CLASS,
            MRJobConfig.OUTPUT_KEY_CLASS,
            MRJobConfig.OUTPUT_VALUE_CLASS,
            MRJobConfig.KEY_COMPARATOR,
            MRJobConfig.GROUP_COMPARATOR_CLASS,
            MRJobConfig.COMBINER_GROUP_COMPARATOR_CLASS,
            CommonConfigurationKeysPublic.IO_SERIALIZATIONS_KEY);

    /** The fold that was proved for this job. Empty if the job has changed since, or copied the setting from another. */
    public static Optional<ValueFold> of(Configuration job) {
        String[] parts = job.get(KEY, "").split(":", -1);
        return parts.length == 3 && parts[2].equals(checksum(job))
                ? Optional.of(new ValueFold(FoldOperator.valueOf(parts[0]), ValueKind.valueOf(parts[1])))
                : Optional.empty();
    }

    /** The value of {@link #KEY} for a job that this fold was proved for. */
    public String settingFor(Configuration job) {
        return operator + ":" + kind + ":" + checksum(job);
    }

    /** Which of the job's two settings for a reducer counts. Until it is submitted, as {@code Job} will decide. */
    public static boolean usesNewApi(Configuration job) {
        return job.getBoolean("mapred.reducer.new-api", job.get("mapred.reducer.class") == null);
    }

    private static String checksum(Configuration job) {
        CRC32 checksum = new CRC32();
        checksum.update(usesNewApi(job) ? 1 : 0);
        for (String key : PROVED_SETTINGS) {
            checksum.update((job.getTrimmed(key, "") + ";").getBytes(UTF_8));
        }
        return Long.toHexString(checksum.getValue());
    }

    /** If not, both values must go on to the reducer. */
    public boolean canMerge(long a, long b) {
        if (kind.isFloating()) {
            return canMergeFractions(a, b);
        } else if (operator == FoldOperator.SUM) {
            long sum = a + b;
            return ((a ^ sum) & (b ^ sum)) >= 0 && kind.holds(sum);
        } else if (operator == FoldOperator.PRODUCT) {
            long product = a * b;
            return Math.multiplyHigh(a, b) == product >> (Long.SIZE - 1) && kind.holds(product);
        }
        return true;
    }

    /** What becomes of NaN, and of 0.0 against -0.0, depends on how the reducer compares. So that is left to it. */
    private boolean canMergeFractions(long a, long b) {
        double x = Double.longBitsToDouble(a);
        double y = Double.longBitsToDouble(b);
        return operator == FoldOperator.SUM ? Double.isFinite(sum(x, y)) : x < y || x > y || (a == b && x == y);
    }

    public long merge(long a, long b) {
        if (!kind.isFloating()) {
            return operator.apply(a, b);
        }
        double x = Double.longBitsToDouble(a);
        double y = Double.longBitsToDouble(b);
        if (operator == FoldOperator.SUM) {
            return Double.doubleToLongBits(sum(x, y));
        }
        return (x < y) == (operator == FoldOperator.MIN) ? a : b;
    }

    private double sum(double x, double y) {
        return kind == ValueKind.FLOAT ? (float) x + (float) y : x + y;
    }
}
