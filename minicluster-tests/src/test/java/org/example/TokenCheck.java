package org.example;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** A user's program whose tasks need a token. Its arguments are an input and the token's name. */
public final class TokenCheck extends Mapper<LongWritable, Text, Text, Text> {
    public static final int FOUND = 7;

    public static void main(String[] args) throws Exception {
        Job job = Job.getInstance();
        job.getConfiguration().set("token", args[1]);
        job.getConfiguration().set("mapreduce.job.tags", "theirs");
        job.setJarByClass(TokenCheck.class);
        job.setMapperClass(TokenCheck.class);
        job.setNumReduceTasks(0);
        job.setMaxMapAttempts(1);
        job.setOutputFormatClass(NullOutputFormat.class);
        FileInputFormat.addInputPath(job, new Path(args[0]));
        System.exit(job.waitForCompletion(false) ? FOUND : 1);
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException {
        if (context.getCredentials()
                        .getToken(new Text(context.getConfiguration().get("token")))
                == null) {
            throw new IOException("The token did not arrive");
        }
    }
}
