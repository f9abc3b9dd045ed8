import io.millrace.skewjoin.JoinKey;
import io.millrace.skewjoin.JoinType;
import io.millrace.skewjoin.KeySample;
import io.millrace.skewjoin.Side;
import io.millrace.skewjoin.SkewPartitioner;
import io.millrace.skewjoin.SkewRouter;
import io.millrace.skewjoin.SkewSampler;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Left-joins two inputs of "key TAB value" lines, with hot keys spread over the reducers: LEFT RIGHT OUTPUT. */
public class ReduceSideJoin extends Configured implements Tool {
    abstract static class SideMapper extends Mapper<Text, Text, JoinKey, Text> {
        private SkewRouter<Text> router;

        abstract Side side();

        @Override
        protected void setup(Context context) {
            router = new SkewRouter<>(context, side());
        }

        @Override
        protected void map(Text key, Text value, Context context) throws IOException, InterruptedException {
            router.write(key, value);
        }
    }

    static class LeftMapper extends SideMapper {
        @Override
        Side side() {
            return Side.LEFT;
        }
    }

    static class RightMapper extends SideMapper {
        @Override
        Side side() {
            return Side.RIGHT;
        }
    }

    static class JoinReducer extends Reducer<JoinKey, Text, Text, Text> {
        private final Text key = new Text();

        @Override
        protected void reduce(JoinKey joinKey, Iterable<Text> values, Context context)
                throws IOException, InterruptedException {
            joinKey.readKey(key);
            List<String> rights = new ArrayList<>();
            for (Text value : values) {
                if (joinKey.side() == Side.RIGHT) { // These come first.
                    rights.add(value.toString());
                    continue;
                }
                for (String right : rights.isEmpty() ? List.of("") : rights) {
                    context.write(key, new Text(value + "\t" + right));
                }
            }
        }
    }

    @Override
    public int run(String[] args) throws Exception {
        Path left = new Path(args[0]);
        Path right = new Path(args[1]);
        Job job = Job.getInstance(getConf(), "reduce-side join");
        job.setJarByClass(ReduceSideJoin.class);
        MultipleInputs.addInputPath(job, left, KeyValueTextInputFormat.class, LeftMapper.class);
        MultipleInputs.addInputPath(job, right, KeyValueTextInputFormat.class, RightMapper.class);
        job.setMapOutputValueClass(Text.class);
        job.setReducerClass(JoinReducer.class);
        FileOutputFormat.setOutputPath(job, new Path(args[2]));

        KeySample leftKeys = SkewSampler.sample(job, new KeyValueTextInputFormat(), (key, value) -> key, left);
        KeySample rightKeys = SkewSampler.sample(job, new KeyValueTextInputFormat(), (key, value) -> key, right);
        SkewPartitioner.configure(job, JoinType.LEFT, leftKeys, rightKeys);

        return job.waitForCompletion(true) ? 0 : 1;
    }

    public static void main(String[] args) throws Exception {
        System.exit(ToolRunner.run(new ReduceSideJoin(), args));
    }
}
