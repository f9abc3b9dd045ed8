package io.millrace.minicluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.example.Sleeper;

/** Times a job of four maps on a YARN minicluster with room for six: {@code bin/benchmark speculation [CASE...]}. */
public final class SpeculationBenchmark {
    private static final int TASK_SECONDS = 30;

    /** Takes back the flags with which the tests' cluster starts its containers sooner. */
    private static final List<String> USUAL_JVMS = List.of(
            "-D" + MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS + "=-Djava.net.preferIPv4Stack=true",
            "-D" + MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS + "=" + MRJobConfig.DEFAULT_MAPRED_ADMIN_JAVA_OPTS);

    private enum Case {
        EVEN(1, 1),
        SLOW(1, 10),
        BIG(10, 1);

        final int size;
        final int slowdown;

        Case(int size, int slowdown) {
            this.size = size;
            this.slowdown = slowdown;
        }
    }

    private enum Speculator {
        MILLRACE("Millrace"),
        HADOOP("Hadoop"),
        HADOOP_SHORT("Hadoop, short intervals"),
        NONE("None");

        final String label;

        Speculator(String label) {
            this.label = label;
        }

        List<String> options() {
            return switch (this) {
                case MILLRACE, HADOOP -> List.of();
                case NONE -> List.of("-D" + MRJobConfig.MAP_SPECULATIVE + "=false");
                case HADOOP_SHORT ->
                    List.of(
                            "-D" + MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL + "=1000",
                            "-D" + MRJobConfig.SPECULATIVE_RETRY_AFTER_NO_SPECULATE + "=250",
                            "-D" + MRJobConfig.SPECULATIVE_RETRY_AFTER_SPECULATE + "=1000",
                            "-D" + MRJobConfig.MR_AM_TO_RM_HEARTBEAT_INTERVAL_MS + "=250");
            };
        }
    }

    private SpeculationBenchmark() {}

    public static void main(String[] names) throws Exception {
        List<String> known =
                Stream.of(Case.values()).map(SpeculationBenchmark::name).toList();
        if (!known.containsAll(List.of(names))) {
            System.err.println("Usage: bin/benchmark speculation [" + String.join("|", known) + "]...");
            System.exit(2);
        }
        LogManager.getLoggerRepository().setThreshold(Level.OFF);
        Path folder = Files.createTempDirectory(Built.CHECKOUT.resolve("minicluster-tests/target"), "speculation-");
        System.out.println("| Case | Speculator | Job, s | Last task late by, s | Copies | Container time, s |");
        System.out.println("|---|---|---:|---:|---:|---:|");
        int status = 0;
        try (MiniCluster cluster = new MiniCluster(folder.resolve("cluster"))) {
            for (Case each : Case.values()) {
                if (names.length == 0 || List.of(names).contains(name(each))) {
                    for (Speculator speculator : Speculator.values()) {
                        time(cluster, Files.createDirectory(folder.resolve(each + "-" + speculator)), each, speculator);
                    }
                }
            }
        } catch (Exception | AssertionError failure) {
            System.err.println("The benchmark failed, and left its logs in " + folder + ": " + failure);
            status = 1;
        }
        if (status == 0) {
            FileUtil.fullyDelete(folder.toFile());
        }
        // The daemons leave threads behind.
        System.exit(status);
    }

    private static void time(MiniCluster cluster, Path scratch, Case job, Speculator speculator) throws Exception {
        SleeperJob sleeper =
                SleeperJob.prepare(cluster, scratch, job.size * TASK_SECONDS, TASK_SECONDS, TASK_SECONDS, TASK_SECONDS);
        List<String> options = new ArrayList<>(USUAL_JVMS);
        options.add("-D" + Sleeper.SLOWDOWN + "=" + job.slowdown);
        options.addAll(speculator.options());
        SleeperJob.Result result =
                speculator == Speculator.MILLRACE ? sleeper.throughMillrace(options) : sleeper.plainly(options);
        RMApp application = cluster.applicationIn(result.outcome().err());
        Child.await("the application's end", application::isAppInCompletedStates);
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | %.1f | %.1f | %d | %d |%n",
                name(job),
                speculator.label,
                (application.getFinishTime() - application.getSubmitTime()) / 1000.0,
                result.lastTaskLateMillis() / 1000.0,
                result.copies(),
                application.getRMAppMetrics().getVcoreSeconds());
    }

    private static String name(Case job) {
        return job.name().toLowerCase(Locale.ROOT);
    }
}
