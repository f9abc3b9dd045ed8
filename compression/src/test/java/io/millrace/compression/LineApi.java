package io.millrace.compression;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/** Hadoop's own line readers, with our codecs registered. */
enum LineApi {
    MAPRED {
        @Override
        void read(FileSplit split, byte[] delimiter, List<String> lines) throws IOException {
            try (var reader = new org.apache.hadoop.mapred.LineRecordReader(CONF, split, delimiter)) {
                Text line = new Text();
                while (reader.next(new LongWritable(), line)) {
                    lines.add(line.toString());
                }
            }
        }
    },
    MAPREDUCE {
        @Override
        void read(FileSplit split, byte[] delimiter, List<String> lines) throws IOException {
            try (LineRecordReader reader = new LineRecordReader(delimiter)) {
                reader.initialize(
                        new org.apache.hadoop.mapreduce.lib.input.FileSplit(
                                split.getPath(), split.getStart(), split.getLength(), null),
                        new TaskAttemptContextImpl(CONF, new TaskAttemptID()));
                while (reader.nextKeyValue()) {
                    lines.add(reader.getCurrentValue().toString());
                }
            }
        }
    };

    private static final JobConf CONF = new JobConf();

    static {
        SplittableCodecs.register(CONF);
    }

    abstract void read(FileSplit split, byte[] delimiter, List<String> lines) throws IOException;

    /** The lines of all splits between the bounds. A null delimiter means LF, CR or CRLF. */
    List<String> lines(java.nio.file.Path file, byte[] delimiter, long... bounds) throws IOException {
        List<String> lines = new ArrayList<>();
        for (int i = 1; i < bounds.length; i++) {
            Path path = new Path(file.toUri());
            read(new FileSplit(path, bounds[i - 1], bounds[i] - bounds[i - 1], new String[0]), delimiter, lines);
        }
        return lines;
    }

    List<String> linesInSplitsOf(java.nio.file.Path file, byte[] delimiter, int splitBytes) throws IOException {
        long length = Files.size(file);
        LongStream starts = LongStream.iterate(0, start -> start < length, start -> start + splitBytes);
        return lines(
                file,
                delimiter,
                LongStream.concat(starts, LongStream.of(length)).toArray());
    }
}
