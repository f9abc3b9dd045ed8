package io.millrace.tuning;

import io.millrace.core.ByteSize;
import io.millrace.core.JobSetup;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/**
 * A look at an existing job's input files.
 *
 * @param largestSplitBytes if every file can be split
 * @param complete false if there are more files than were looked at
 */
public record InputSize(
        long bytes, long files, long largestSplitBytes, String largestFile, long largestFileBytes, boolean complete) {
    /** Hadoop lists the files again for the splits, so this stops early. */
    private static final int MOST_FILES = 10_000;

    /** Empty for a job that reads no files, or whose files cannot be listed: its submission will say why. */
    public static Optional<InputSize> of(JobConf conf) {
        InputSize size = new InputSize(0, 0, 0, "", 0, true);
        try {
            for (Path input : org.apache.hadoop.mapred.FileInputFormat.getInputPaths(conf)) {
                FileSystem fileSystem = input.getFileSystem(conf);
                for (FileStatus match : Objects.requireNonNullElse(fileSystem.globStatus(input), new FileStatus[0])) {
                    RemoteIterator<FileStatus> files = fileSystem.listStatusIterator(match.getPath());
                    while (files.hasNext()) {
                        if (size.files == MOST_FILES) {
                            return Optional.of(size.incomplete());
                        }
                        size = size.plus(files.next(), conf);
                    }
                }
            }
        } catch (IOException | IllegalArgumentException unlisted) {
            return Optional.empty();
        }
        return Optional.of(size).filter(found -> found.files > 0);
    }

    private InputSize plus(FileStatus file, JobConf conf) {
        String name = file.getPath().getName();
        if (name.startsWith("_") || name.startsWith(".")) {
            return this;
        }
        if (file.isDirectory()) {
            return incomplete();
        }
        long splitBytes = Math.max(
                conf.getLong(FileInputFormat.SPLIT_MINSIZE, 1),
                Math.min(conf.getLong(FileInputFormat.SPLIT_MAXSIZE, Long.MAX_VALUE), file.getBlockSize()));
        return new InputSize(
                bytes + file.getLen(),
                files + 1,
                Math.max(largestSplitBytes, Math.min(splitBytes, file.getLen())),
                file.getLen() > largestFileBytes ? file.getPath().toUri().getPath() : largestFile,
                Math.max(largestFileBytes, file.getLen()),
                complete);
    }

    private InputSize incomplete() {
        return new InputSize(bytes, files, largestSplitBytes, largestFile, largestFileBytes, false);
    }

    public JobSetup.InputFiles forRecord() {
        return new JobSetup.InputFiles(files, bytes, largestFile, largestFileBytes, complete);
    }

    boolean isUnder(long limitBytes) {
        return complete && bytes < limitBytes;
    }

    @Override
    public String toString() {
        return (complete ? "" : "over ") + ByteSize.format(bytes) + " of input";
    }
}
