package io.millrace.skewjoin;

import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Base64;
import java.util.List;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Partitioner;

/**
 * Balances the reducers of a hand-written reduce-side join, whose mappers write through a {@link SkewRouter}.
 *
 * <p>A side whose unmatched rows matter is never copied, nor is the left side of a semi or anti join. So the reducer
 * needs no change for a split key, whatever further condition it tests; but a full join's keys are only placed, not split.
 */
public final class SkewPartitioner<V> extends Partitioner<JoinKey, V> implements Configurable {
    static final List<DataType> KEY_TYPES = List.of(DataType.BINARY);

    private static final String PLAN_KEY = "millrace.internal.split-plan";
    private static final ObjectInputFilter PLAN_CLASSES =
            ObjectInputFilter.Config.createFilter("io.millrace.skewjoin.*;java.lang.*;java.util.*;!*");

    private Configuration conf = new Configuration(false);
    private int[] reducerOfBucket = new int[0];

    /**
     * Plans for the job's number of reducers, which must be set by now. Sets the job's map output key to {@link JoinKey},
     * its partitioner and its grouping comparator.
     *
     * @return the loads to expect
     */
    public static Loads configure(Job job, JoinType type, KeySample left, KeySample right) throws IOException {
        if (job.getNumReduceTasks() < 1) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION, "A reduce-side join needs reducers. Call setNumReduceTasks first.");
        }
        SplitPlanner.Result planned = new SplitPlanner(new KeyHistogram(KEY_TYPES, left, right), type, true)
                .planWithoutCopyCheck(job.getNumReduceTasks());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeInt(job.getNumReduceTasks());
            out.writeObject(planned.plan());
        }
        job.getConfiguration().set(PLAN_KEY, Base64.getEncoder().encodeToString(bytes.toByteArray()));
        job.setMapOutputKeyClass(JoinKey.class);
        job.setPartitionerClass(SkewPartitioner.class);
        job.setGroupingComparatorClass(JoinKey.Grouping.class);
        return planned.loads();
    }

    static SplitPlan plan(Configuration conf) {
        String encoded = conf.getRaw(PLAN_KEY);
        if (encoded == null) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "The job has no split plan. Call SkewPartitioner.configure in its driver.");
        }
        try (ObjectInputStream in = new ObjectInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(encoded)))) {
            in.setObjectInputFilter(PLAN_CLASSES);
            int planned = in.readInt();
            int reducers = conf.getInt(MRJobConfig.NUM_REDUCES, 1);
            if (planned != reducers) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION,
                        "The split plan is for " + planned + " reducers, and the job has " + reducers
                                + ". Call setNumReduceTasks before SkewPartitioner.configure.");
            }
            return (SplitPlan) in.readObject();
        } catch (IOException | ClassNotFoundException unreadable) {
            throw MillraceException.from(unreadable);
        }
    }

    @Override
    public int getPartition(JoinKey key, V value, int reducers) {
        return reducerOfBucket[key.bucket()];
    }

    @Override
    public void setConf(Configuration newConf) {
        conf = newConf;
        reducerOfBucket = plan(newConf).reducerOfBucket();
    }

    @Override
    public Configuration getConf() {
        return conf;
    }
}
