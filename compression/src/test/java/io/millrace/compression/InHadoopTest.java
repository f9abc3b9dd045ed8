package io.millrace.compression;

import static io.millrace.compression.Bytes.assertSame;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.LongSumReducer;
import org.apache.hadoop.mapred.lib.TokenCountMapper;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The codecs in Hadoop's own jobs, files and registry. */
class InHadoopTest {
    private static final byte[] TEXT = Bytes.text(2_000);

    @TempDir
    java.nio.file.Path folder;

    @ParameterizedTest
    @EnumSource
    void aWordCountReadsShufflesAndWritesInTheNewApi(Format format) throws Exception {
        Job job = Job.getInstance(wordCount(format));
        job.setMapperClass(TokenCounterMapper.class);
        job.setReducerClass(IntSumReducer.class);
        job.setOutputValueClass(org.apache.hadoop.io.IntWritable.class);

        assertThat(job.waitForCompletion(false)).isTrue();

        assertThat(job.getCounters().findCounter(TaskCounter.SHUFFLED_MAPS).getValue())
                .isEqualTo(3);
        assertCounts(format, "part-r-00000");
    }

    @ParameterizedTest
    @EnumSource
    void aWordCountReadsShufflesAndWritesInTheOldApi(Format format) throws Exception {
        JobConf conf = wordCount(format);
        conf.setMapperClass(TokenCountMapper.class);
        conf.setReducerClass(LongSumReducer.class);
        conf.setOutputValueClass(LongWritable.class);
        // This API has no largest split size, so its splits follow the file system's blocks.
        conf.set("fs.local.block.size", conf.get(FileInputFormat.SPLIT_MAXSIZE));
        conf.setBoolean("fs.file.impl.disable.cache", true);

        try (JobClient client = new JobClient(conf)) {
            var job = client.submitJob(conf);
            while (!job.isComplete()) {
                Thread.sleep(10);
            }
            assertThat(job.getCounters().getCounter(TaskCounter.SHUFFLED_MAPS)).isEqualTo(3);
        }
        assertCounts(format, "part-00000");
    }

    private JobConf wordCount(Format format) throws IOException {
        byte[] stored = format.compress(TEXT, 4_000);
        java.nio.file.Path input = Files.write(folder.resolve("words" + format.suffix()), stored);
        JobConf conf = new JobConf();
        conf.set("io.compression.codecs", format.type.getName());
        conf.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
        conf.set(
                "mapreduce.jobtracker.staging.root.dir",
                folder.resolve("staging").toString());
        conf.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 10);
        conf.setInt(MRJobConfig.IO_SORT_MB, 1);
        conf.set(FileInputFormat.INPUT_DIR, input.toString());
        conf.setInt(FileInputFormat.SPLIT_MAXSIZE, stored.length / 3);
        conf.set(FileOutputFormat.OUTDIR, folder.resolve("out").toString());
        conf.setOutputKeyClass(Text.class);
        conf.setMapOutputCompressorClass(format.type);
        org.apache.hadoop.mapred.FileOutputFormat.setOutputCompressorClass(conf, format.type);
        return conf;
    }

    private void assertCounts(Format format, String part) throws IOException {
        Map<String, Integer> counts = new TreeMap<>();
        Pattern.compile("\\s").splitAsStream(new String(TEXT, UTF_8)).forEach(w -> counts.merge(w, 1, Integer::sum));
        StringBuilder expected = new StringBuilder();
        counts.forEach((word, count) ->
                expected.append(word).append('\t').append(count).append('\n'));

        byte[] stored = Files.readAllBytes(folder.resolve("out").resolve(part + format.suffix()));
        assertSame(format.decompress(stored), expected.toString().getBytes(UTF_8));
    }

    @ParameterizedTest
    @EnumSource
    void sequenceFilesReuseOneStreamForEveryRecordOrBlock(Format format) throws IOException {
        Configuration conf = new Configuration();
        conf.setInt("io.seqfile.compress.blocksize", 500);
        List<String> lines = new String(Bytes.text(100), UTF_8).lines().toList();
        for (CompressionType type : List.of(CompressionType.RECORD, CompressionType.BLOCK)) {
            Path file = new Path(folder.resolve(type.name()).toUri());
            try (SequenceFile.Writer writer = SequenceFile.createWriter(
                    conf,
                    SequenceFile.Writer.file(file),
                    SequenceFile.Writer.keyClass(NullWritable.class),
                    SequenceFile.Writer.valueClass(Text.class),
                    SequenceFile.Writer.compression(type, format.codec()))) {
                for (String line : lines) {
                    writer.append(NullWritable.get(), new Text(line));
                }
            }
            List<String> read = new ArrayList<>();
            try (SequenceFile.Reader reader = new SequenceFile.Reader(conf, SequenceFile.Reader.file(file))) {
                for (Text line = new Text(); reader.next(NullWritable.get(), line); ) {
                    read.add(line.toString());
                }
            }
            assertThat(read).isEqualTo(lines);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theSizesOfReadsAndWritesChangeNothing(Format format) throws IOException {
        BlockCodec codec = format.codec();
        codec.getConf().setInt(SplittableCodecs.BLOCK_SIZE.key(), 9_000);
        ByteArrayOutputStream bytewise = new ByteArrayOutputStream();
        try (OutputStream out = codec.createOutputStream(bytewise)) {
            for (byte value : TEXT) {
                out.write(value);
            }
        }
        for (int size : List.of(1, 777, 9_000, 100_000)) {
            assertSame(Bytes.compress(codec, TEXT, size), bytewise.toByteArray());

            ByteArrayOutputStream read = new ByteArrayOutputStream();
            byte[] buffer = new byte[3 + size];
            try (InputStream in = codec.createInputStream(new ByteArrayInputStream(bytewise.toByteArray()))) {
                read.write(in.read());
                for (int count; (count = in.read(buffer, 3, size)) >= 0; ) {
                    read.write(buffer, 3, count);
                }
            }
            assertSame(read.toByteArray(), TEXT);
        }
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.CsvSource({
        "LZ4, io.compression.codec.lz4.use.lz4hc, false, true",
        "ZSTD, io.compression.codec.zstd.level, 1, 19",
        "BGZF, zlib.compress.level, BEST_SPEED, BEST_COMPRESSION"
    })
    void hadoopsKeysSetTheLevel(Format format, String key, String fast, String small) throws IOException {
        BlockCodec codec = format.codec();
        codec.getConf().set(key, fast);
        int fastLength = Bytes.compress(codec, TEXT, 100).length;
        codec.getConf().set(key, small);

        assertThat(Bytes.compress(codec, TEXT, 100).length).isLessThan(fastLength * 95 / 100);
    }

    @Test
    void nothingChangesUntilAJobOptsIn() {
        Configuration conf = new Configuration();
        assertThat(CompressionCodecFactory.getCodecClasses(conf)).noneMatch(BlockCodec.class::isAssignableFrom);

        conf.set("io.compression.codecs", SplittableSnappyCodec.class.getName() + ", " + SnappyCodec.class.getName());
        SplittableCodecs.register(conf);
        SplittableCodecs.register(conf);

        assertThat(conf.getStrings("io.compression.codecs")).hasSize(6).startsWith(SnappyCodec.class.getName());
        CompressionCodecFactory factory = new CompressionCodecFactory(conf);
        for (Format format : Format.values()) {
            assertThat(factory.getCodec(new Path("a.csv" + format.suffix()))).isInstanceOf(format.type);
        }
        assertThat(factory.getCodec(new Path("a.sz"))).isInstanceOf(FramedSnappyCodec.class);
    }

    @Test
    void otherSuffixesGetHadoopsCodecOrNone() throws IOException {
        Configuration conf = new Configuration();
        assertThat(SplittableCodecs.forFile(new Path("a.bz2"), conf)).containsInstanceOf(BZip2Codec.class);
        assertThat(SplittableCodecs.forFile(new Path("a.deflate"), conf)).containsInstanceOf(DefaultCodec.class);
        assertThat(SplittableCodecs.forFile(new Path("a.gz/part-0"), conf)).isEmpty();

        for (String name : List.of("a.bz2", "a.deflate", "a.csv")) {
            FileStatus status = new FileStatus(1, false, 1, 1, 0, new Path(name));
            assertThat(SplittableCodecs.isSplittable(status, conf)).isEqualTo(!name.equals("a.deflate"));
        }
    }
}
