import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.mapreduce.BatchInputFormat;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** A plain MapReduce job that sums one integer column by another. Arguments: INPUT KEY_COLUMN VALUE_COLUMN OUTPUT. */
public final class BatchInputExample extends Configured implements Tool {
    /** Sums each batch before it writes, leaving out rows with a null. */
    public static final class SumMapper extends Mapper<NullWritable, Batch, LongWritable, LongWritable> {
        @Override
        protected void setup(Context context) {
            if (!BatchInputFormat.schema(context).types().stream().allMatch(DataType::isIntegral)) {
                throw new IllegalArgumentException("Not integers: " + BatchInputFormat.schema(context));
            }
        }

        @Override
        protected void map(NullWritable none, Batch batch, Context context) throws IOException, InterruptedException {
            LongColumn keys = (LongColumn) batch.column(0);
            LongColumn amounts = (LongColumn) batch.column(1);
            Map<Long, Long> sums = new HashMap<>();
            for (int row = 0; row < batch.size(); row++) {
                if (!keys.isNull(row) && !amounts.isNull(row)) {
                    sums.merge(keys.values()[row], amounts.values()[row], Math::addExact);
                }
            }
            for (Map.Entry<Long, Long> sum : sums.entrySet()) {
                context.write(new LongWritable(sum.getKey()), new LongWritable(sum.getValue()));
            }
        }
    }

    @Override
    public int run(String[] arguments) throws Exception {
        Job job = Job.getInstance(getConf(), "sum by key");
        job.setJarByClass(BatchInputExample.class);

        job.setInputFormatClass(BatchInputFormat.class);
        FileInputFormat.addInputPath(job, new Path(arguments[0]));
        BatchInputFormat.setColumns(job, arguments[1], arguments[2]);

        job.setMapperClass(SumMapper.class);
        job.setReducerClass(LongSumReducer.class);
        job.setOutputKeyClass(LongWritable.class);
        job.setOutputValueClass(LongWritable.class);
        FileOutputFormat.setOutputPath(job, new Path(arguments[3]));
        return job.waitForCompletion(true) ? 0 : 1;
    }

    public static void main(String[] arguments) throws Exception {
        System.exit(ToolRunner.run(new BatchInputExample(), arguments));
    }
}
