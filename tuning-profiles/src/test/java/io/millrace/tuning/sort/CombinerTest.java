package io.millrace.tuning.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tuning.sort.MapSide.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.MarkableIterator;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Combiners that use the corners of Hadoop's contexts write and count the same under both buffers. */
class CombinerTest {
    enum Own {
        EVENTS
    }

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(classes = {Skipping.class, OwnLoop.class, Marking.class, ChangingKeys.class, OldSkipping.class})
    void behavesAsUnderHadoop(Class<?> combiner) throws Exception {
        JobConf job = MapSide.job(Text.class, IntWritable.class, 4);
        job.set(
                combiner == OldSkipping.class ? "mapred.combiner.class" : MRJobConfig.COMBINE_CLASS_ATTR,
                combiner.getName());
        compare(job);
    }

    @Test
    void groupsByTheCombinersOwnComparator() throws Exception {
        JobConf job = MapSide.job(Text.class, IntWritable.class, 4);
        job.set(MRJobConfig.COMBINE_CLASS_ATTR, Values.NewCombiner.class.getName());
        job.set(MRJobConfig.COMBINER_GROUP_COMPARATOR_CLASS, Keys.ByLength.class.getName());
        assertThat(compare(job)).hasSize(2);
    }

    private List<Row> compare(JobConf job) throws Exception {
        job.setNumReduceTasks(3);
        // These combiners depend on the order of ties, so Hadoop must keep it too.
        job.set(MRJobConfig.MAP_SORT_CLASS, StableSorter.class.getName());
        MapSide stock = MapSide.stock(job, directory);
        job.unset(MRJobConfig.MAP_SORT_CLASS);
        MapSide ours = MapSide.ours(job, directory);
        for (MapSide map : List.of(stock, ours)) {
            SplittableRandom random = new SplittableRandom(5);
            for (int i = 0; i < 500; i++) {
                int key = 10 + random.nextInt(90);
                map.collector.collect(new Text("k" + key), new IntWritable(random.nextInt(2) + key % 7), key % 2);
            }
        }
        List<Row> rows = ours.finish();
        assertThat(rows).isNotEmpty().isEqualTo(stock.finish());
        for (Enum<?> counter :
                List.of(TaskCounter.COMBINE_INPUT_RECORDS, TaskCounter.COMBINE_OUTPUT_RECORDS, Own.EVENTS)) {
            assertThat(ours.counter(counter)).as(counter.name()).isEqualTo(stock.counter(counter));
        }
        assertThat(ours.counter(SortCounter.SORTED_TASKS)).isOne();
        return rows;
    }

    static final class StableSorter implements org.apache.hadoop.util.IndexedSorter {
        @Override
        public void sort(org.apache.hadoop.util.IndexedSortable records, int from, int to) {
            // Hadoop lists the newest record first.
            for (int i = from + 1; i < to; i++) {
                for (int j = i; j > from && records.compare(j - 1, j) >= 0; j--) {
                    records.swap(j - 1, j);
                }
            }
        }

        @Override
        public void sort(
                org.apache.hadoop.util.IndexedSortable records,
                int from,
                int to,
                org.apache.hadoop.util.Progressable progress) {
            sort(records, from, to);
        }
    }

    static final class Skipping extends Reducer<Text, IntWritable, Text, IntWritable> {
        private int groups;

        @Override
        protected void setup(Context context) {
            context.getCounter(Own.EVENTS).increment(1);
        }

        @Override
        protected void reduce(Text key, Iterable<IntWritable> values, Context context)
                throws IOException, InterruptedException {
            for (int left = groups++ % 4; left > 0 && values.iterator().hasNext(); left--) {
                context.write(key, values.iterator().next());
            }
        }

        @Override
        protected void cleanup(Context context) throws IOException, InterruptedException {
            context.write(new Text("z" + context.getTaskAttemptID()), new IntWritable(groups));
        }
    }

    static final class OwnLoop extends Reducer<Text, IntWritable, Text, IntWritable> {
        @Override
        public void run(Context context) throws IOException, InterruptedException {
            for (int step = 0; step < 150 && (step % 9 == 0 ? context.nextKey() : context.nextKeyValue()); step++) {
                context.write(context.getCurrentKey(), context.getCurrentValue());
                if (step % 4 == 0 && context.getValues().iterator().hasNext()) {
                    context.write(
                            context.getCurrentKey(),
                            context.getValues().iterator().next());
                }
            }
        }
    }

    static final class Marking extends Reducer<Text, IntWritable, Text, IntWritable> {
        private int groups;

        @Override
        protected void reduce(Text key, Iterable<IntWritable> all, Context context)
                throws IOException, InterruptedException {
            MarkableIterator<IntWritable> values = new MarkableIterator<>(all.iterator());
            for (int left = groups++ % 3; left > 0 && values.hasNext(); left--) {
                values.next();
            }
            values.mark();
            for (int most : new int[] {3, 100, 2}) {
                for (int left = most; left > 0 && values.hasNext(); left--) {
                    context.write(key, values.next());
                }
                values.reset();
            }
        }
    }

    static final class ChangingKeys extends Reducer<Text, IntWritable, Text, IntWritable> {
        @Override
        protected void reduce(Text key, Iterable<IntWritable> values, Context context)
                throws IOException, InterruptedException {
            for (IntWritable value : values) {
                key.set(key + "!");
                context.write(key, value);
            }
        }
    }

    static final class OldSkipping extends MapReduceBase
            implements org.apache.hadoop.mapred.Reducer<Text, IntWritable, Text, IntWritable> {
        private int groups;
        private Reporter lastReporter;

        @Override
        public void reduce(
                Text key, Iterator<IntWritable> values, OutputCollector<Text, IntWritable> output, Reporter reporter)
                throws IOException {
            lastReporter = reporter;
            for (int left = groups++ % 4; left > 0 && values.hasNext(); left--) {
                output.collect(key, values.next());
            }
        }

        @Override
        public void close() {
            lastReporter.incrCounter(Own.EVENTS, groups);
        }
    }
}
