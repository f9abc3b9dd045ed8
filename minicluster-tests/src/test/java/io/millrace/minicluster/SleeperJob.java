package io.millrace.minicluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileStatus;
import org.example.Sleeper;

/** Input for {@link Sleeper} on the cluster, and ways to start it. */
record SleeperJob(MiniCluster cluster, Path scratch, Path jar, org.apache.hadoop.fs.Path folder, List<String> lines) {
    /** What the job printed. */
    record Result(int copies, long lastTaskLateMillis, Outcome outcome) {}

    /** Writes one file for each map, of as many lines as it takes these seconds to work through. */
    static SleeperJob prepare(MiniCluster cluster, Path scratch, int... seconds) throws IOException {
        org.apache.hadoop.fs.Path folder = new org.apache.hadoop.fs.Path("/sleeper/" + scratch.getFileName());
        List<String> lines = new ArrayList<>();
        for (int file = 0; file < seconds.length; file++) {
            try (OutputStream out = cluster.hdfs().create(new org.apache.hadoop.fs.Path(folder, "in/" + file))) {
                for (int line = 0; line < seconds[file] * 1000 / Sleeper.MILLIS_PER_LINE; line++) {
                    String text = "%06d".formatted(lines.size());
                    lines.add(text);
                    out.write((text + "\n").getBytes(UTF_8));
                }
            }
        }
        return new SleeperJob(cluster, scratch, Programs.drivers(scratch), folder, lines);
    }

    /** As {@code hadoop jar} runs it. */
    Result plainly(List<String> options) throws Exception {
        return run(Hadoop.NEWEST.jar(jar, cluster.confFolder(), scratch), options);
    }

    /** As {@code millrace run} does, with its report in the scratch folder. */
    Result throughMillrace(List<String> options) throws Exception {
        ProcessBuilder command =
                Hadoop.NEWEST.jar(cluster.confFolder(), scratch, "run", "--report", "run.json", jar.toString());
        command.environment().put("MILLRACE_HOME", scratch.toString());
        return run(command, options);
    }

    /** Also holds that every line came out once. */
    private Result run(ProcessBuilder command, List<String> options) throws Exception {
        command.command().add(Sleeper.class.getName());
        command.command().add("-Dmapreduce.job.ubertask.enable=false");
        command.command().addAll(options);
        Collections.addAll(command.command(), folder + "/in", folder + "/out");
        Outcome outcome;
        try (Child child = Child.start(command, scratch)) {
            // Without a copy, the benchmark's straggler outlasts a test's patience.
            child.process().waitFor(15, TimeUnit.MINUTES);
            outcome = child.outcome().succeeded();
        }
        List<String> written = new ArrayList<>();
        for (FileStatus part : cluster.hdfs().globStatus(new org.apache.hadoop.fs.Path(folder, "out/part-*"))) {
            try (InputStream in = cluster.hdfs().open(part.getPath())) {
                written.addAll(new String(in.readAllBytes(), UTF_8).lines().toList());
            }
        }
        assertThat(written.stream().sorted().toList()).isEqualTo(lines);
        String[] figures = outcome.out().strip().split(" ", -1);
        return new Result(Integer.parseInt(figures[0]), Long.parseLong(figures[1]), outcome);
    }
}
