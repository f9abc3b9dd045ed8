package io.millrace.benchmarks.unchanged;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.benchmarks.data.DataFiles;
import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.result.Result;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.io.file.PathUtils;

/** What an unchanged job reads, and how to recognise the result of working on it. */
interface JobInput {
    List<Path> foldersIn(Path dataFolder);

    void generate(Path dataFolder, Path scratchFolder) throws IOException, InterruptedException;

    /** The bytes of an output file that two results must share. */
    default InputStream comparable(Path file) throws IOException {
        return Files.newInputStream(file);
    }

    /** Checks what can be checked without a second result, and returns the number of rows in the output. */
    long check(Trial trial, long lineFeeds) throws IOException, InterruptedException;

    /** The order of a result's lines that have the same text before their first tab. */
    enum Ties {
        FIXED,
        /** They are the values of one key, whose order Hadoop leaves open. The result must fit in memory. */
        OPEN
    }

    /** Lines of text, from which lines of text come. */
    record Lines(List<GeneratedTable> tables, Ties ties) implements JobInput {
        @Override
        public InputStream comparable(Path file) throws IOException {
            if (ties == Ties.FIXED) {
                return Files.newInputStream(file);
            }
            List<String> lines = new ArrayList<>(Files.readAllLines(file));
            int end;
            for (int start = 0; start < lines.size(); start = end) {
                String key = lines.get(start).substring(0, lines.get(start).indexOf('\t') + 1);
                end = start + 1;
                while (end < lines.size() && lines.get(end).startsWith(key)) {
                    end++;
                }
                Collections.sort(lines.subList(start, end));
            }
            return new ByteArrayInputStream(lines.stream()
                    .map(line -> line + "\n")
                    .collect(Collectors.joining())
                    .getBytes(UTF_8));
        }

        @Override
        public List<Path> foldersIn(Path dataFolder) {
            return tables.stream().map(table -> table.folderIn(dataFolder)).toList();
        }

        @Override
        public void generate(Path dataFolder, Path scratchFolder) throws IOException {
            for (GeneratedTable table : tables) {
                table.generateIn(dataFolder);
            }
        }

        @Override
        public long check(Trial trial, long lineFeeds) {
            return lineFeeds;
        }
    }

    /** The rows of {@code teragen}, which must come out sorted. */
    record TeraRows(long rows) implements JobInput {
        private static final int ROW_BYTES = 100;

        @Override
        public List<Path> foldersIn(Path dataFolder) {
            return List.of(dataFolder.resolve("teragen"));
        }

        @Override
        public void generate(Path dataFolder, Path scratchFolder) throws IOException, InterruptedException {
            Path folder = foldersIn(dataFolder).get(0);
            if (Files.exists(folder.resolve("_SUCCESS"))) {
                return;
            }
            System.err.println("Generating " + folder);
            if (Files.exists(folder)) {
                PathUtils.deleteDirectory(folder);
            }
            try {
                StockHadoop.runExample(
                        Files.createTempDirectory(scratchFolder, "teragen"),
                        "teragen",
                        Long.toString(rows),
                        folder.toString());
            } catch (Timing.ProcessFailedException e) {
                throw new IOException("Cannot generate " + folder, e);
            }
        }

        @Override
        public long check(Trial trial, long lineFeeds) throws IOException, InterruptedException {
            Path verdict = trial.folder().resolve("verdict");
            StockHadoop.runExample(
                    trial.folder(), "teravalidate", trial.output().toString(), verdict.toString());
            for (String line : Files.readAllLines(verdict.resolve("part-r-00000"))) {
                if (!line.startsWith("checksum")) {
                    throw new Result.DisorderException("teravalidate reports " + line);
                }
            }
            return DataFiles.bytes(trial.output()) / ROW_BYTES;
        }
    }
}
