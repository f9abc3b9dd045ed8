package io.millrace.benchmarks.unchanged;

import io.millrace.benchmarks.data.DataFiles;
import io.millrace.benchmarks.process.MillraceScript;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Engine;
import io.millrace.benchmarks.race.Outcome;
import io.millrace.benchmarks.race.ProcessContest;
import io.millrace.benchmarks.result.Fingerprint;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.zip.CRC32C;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** A program in a jar, run by {@code millrace run} and by stock Hadoop. Their output files must match byte for byte. */
final class UnchangedJob implements ProcessContest {
    private final String name;
    private final JobJar jar;
    private final List<String> leadingArguments;
    private final JobInput input;
    private final List<String> trailingArguments;
    private final Map<String, String> stockSettings;

    /** By checksum. Output that has been checked once needs no second check. */
    private final Map<String, Long> checkedRows = new HashMap<>();

    /** The program's arguments are the leading ones, the input folders, the output folder and the trailing ones. */
    UnchangedJob(
            String name,
            JobJar jar,
            List<String> leadingArguments,
            JobInput input,
            List<String> trailingArguments,
            Map<String, String> stockSettings) {
        this.name = name;
        this.jar = jar;
        this.leadingArguments = leadingArguments;
        this.input = input;
        this.trailingArguments = trailingArguments;
        this.stockSettings = stockSettings;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<Path> prepare(Path dataFolder, Path scratchFolder) throws IOException, InterruptedException {
        input.generate(dataFolder, scratchFolder);
        return input.foldersIn(dataFolder);
    }

    @Override
    public boolean admits(Contender contender) {
        return contender.engine() == Engine.MILLRACE || contender.engine() == Engine.HADOOP;
    }

    @Override
    public ProcessBuilder command(Contender contender, Trial trial) throws IOException {
        List<String> arguments = new ArrayList<>(leadingArguments);
        input.foldersIn(trial.dataFolder()).forEach(folder -> arguments.add(folder.toString()));
        arguments.add(trial.output().toString());
        arguments.addAll(trailingArguments);
        Path jarFile = jar.locate(trial.folder());
        OptionalInt buffer = contender.bufferMegabytes();
        if (contender.engine() == Engine.HADOOP) {
            Map<String, String> settings = new HashMap<>(stockSettings);
            buffer.ifPresent(megabytes -> settings.put(MRJobConfig.IO_SORT_MB, Integer.toString(megabytes)));
            return StockHadoop.command(jarFile, arguments, settings, trial);
        }
        List<String> run = new ArrayList<>(List.of("run"));
        StockHadoop.LOCAL_SLOTS.forEach((key, value) -> run.addAll(List.of("-D", key + "=" + value)));
        if (buffer.isPresent()) {
            Path profile = Files.writeString(
                    trial.folder().resolve("profile.yaml"),
                    "extends: auto\nspill: { buffer: " + buffer.getAsInt() + "m }\n");
            run.addAll(List.of("--profile", profile.toString()));
        }
        run.add(jarFile.toString());
        run.addAll(arguments);
        return MillraceScript.process(run, trial);
    }

    @Override
    public Outcome inspect(Contender contender, Trial trial, Timing timing) throws IOException, InterruptedException {
        List<String> names = new ArrayList<>();
        List<Long> checksums = new ArrayList<>();
        long lineFeeds = 0;
        byte[] block = new byte[1 << 16];
        for (Path file : DataFiles.in(trial.output())) {
            CRC32C checksum = new CRC32C();
            try (InputStream in = input.comparable(file)) {
                for (int count = in.read(block); count >= 0; count = in.read(block)) {
                    checksum.update(block, 0, count);
                    for (int index = 0; index < count; index++) {
                        lineFeeds += block[index] == '\n' ? 1 : 0;
                    }
                }
            }
            names.add(file.getFileName().toString());
            checksums.add(checksum.getValue());
        }
        Long rows = checkedRows.get(checksums.toString());
        if (rows == null) {
            rows = input.check(trial, lineFeeds);
            checkedRows.put(checksums.toString(), rows);
        }
        return new Outcome(
                List.of(timing),
                new Fingerprint(names, rows, checksums.toString()),
                DataFiles.bytes(trial.output()),
                Optional.empty());
    }
}
