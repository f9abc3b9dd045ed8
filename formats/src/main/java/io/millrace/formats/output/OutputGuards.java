package io.millrace.formats.output;

import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The reasons to refuse an output. Nothing here changes a file. */
final class OutputGuards {
    private static final Pattern DATA_FILE = Pattern.compile(
            "(?![._])(part-.*|\\d{6}_\\d+.*|.*\\.(parquet|arrow|csv|tsv|jsonl)(\\.(gz|bz2|zst|lz4|snappy))?)");
    private static final Pattern BOOKKEEPING_FILE =
            Pattern.compile("_SUCCESS|_metadata|_common_metadata|_(started|committed)_\\d+|\\..*\\.crc|\\.DS_Store");

    private final Configuration conf;
    private final Store store;
    private final OutputTarget target;
    private final Path folder;

    /** {@code folder} is the target's path, resolved. */
    OutputGuards(Configuration conf, Store store, OutputTarget target, Path folder) {
        this.conf = conf;
        this.store = store;
        this.target = target;
        this.folder = folder;
    }

    /** What is wrong with the place itself, whatever it holds. */
    void checkPlace(List<Path> inputs) throws IOException {
        if (folder.isRoot()) {
            throw unsafe("is the root of its file system. Name a folder below it.");
        }
        if (target.mode() != OutputMode.ERROR && !store.renamesAtomically()) {
            throw unsafe(
                    "is on a store (" + folder.toUri().getScheme() + ") that is not known to rename atomically, so"
                            + " a failure while replacing or appending could lose data. Write to a new folder, without --mode.");
        }
        for (Path input : inputs) {
            for (Path match : RealPaths.matches(conf, input)) {
                checkApartFrom(input, match);
            }
        }
        if (target.mode() == OutputMode.OVERWRITE) {
            FileSystem fs = folder.getFileSystem(conf);
            for (Path kept : List.of(fs.getHomeDirectory(), fs.getWorkingDirectory())) {
                if (store.exists(folder) && RealPaths.holds(conf, folder, RealPaths.resolve(conf, kept))) {
                    throw unsafe(
                            "is or holds your home or working folder, which is never replaced. Name another folder.");
                }
            }
        }
    }

    private void checkApartFrom(Path input, Path match) throws IOException {
        boolean holdsInput = RealPaths.holds(conf, folder, match);
        boolean insideInput = RealPaths.holds(conf, match, folder);
        if (holdsInput || insideInput) {
            String relation = !insideInput ? "holds" : holdsInput ? "is" : "lies inside";
            throw unsafe(relation + " the input " + input + ". Write to a folder apart from the inputs.");
        }
        if (target.mode() != OutputMode.ERROR) {
            for (Path linked : RealPaths.linkedFrom(match)) {
                checkLinkApartFrom(input, linked);
            }
        }
    }

    private void checkLinkApartFrom(Path input, Path linked) throws IOException {
        if (RealPaths.holds(conf, folder, linked) || RealPaths.holds(conf, linked, folder)) {
            throw unsafe("overlaps " + linked + ", which the input " + input
                    + " links to. Write to a folder apart from the inputs.");
        }
    }

    /** Whether the mode may act on what is there now. Returns the data files that are. */
    List<Path> checkContent() throws IOException {
        FileStatus status = store.status(folder);
        if (status == null) {
            return List.of();
        }
        if (target.mode() == OutputMode.ERROR) {
            throw new MillraceException(
                    ErrorCode.OUTPUT_EXISTS,
                    "The output " + target.path() + " already exists. Name a new folder, or add --mode overwrite or"
                            + " --mode append.");
        }
        if (!status.isDirectory()) {
            refuseUnlessReplacingAll("is a file, not a folder");
            return List.of(folder);
        }
        List<Path> data = new ArrayList<>();
        for (FileStatus entry : store.list(folder)) {
            String name = entry.getPath().getName();
            if (entry.isDirectory()) {
                refuseUnlessReplacingAll("holds the folder " + name);
            } else if (BOOKKEEPING_FILE.matcher(name).matches()) {
                continue;
            } else if (target.mode() == OutputMode.OVERWRITE
                    && !DATA_FILE.matcher(name).matches()) {
                refuseUnlessReplacingAll("holds " + name + ", which is not a data file");
            }
            data.add(entry.getPath());
        }
        return data;
    }

    /** Whether a result of this schema may join or replace what is there now. */
    void checkFits(Schema schema) throws IOException {
        List<Path> data = checkContent();
        if (target.mode() == OutputMode.APPEND && !target.mergeSchema() && !data.isEmpty()) {
            AppendedSchema.check(conf, target.path(), schema);
        }
    }

    /** The last look before the renames: others may have written there while the job ran. */
    void checkResult(long rowsWritten) throws IOException {
        boolean holdsData = !checkContent().isEmpty();
        if (holdsData && rowsWritten == 0 && target.mode() == OutputMode.OVERWRITE && !target.allowEmpty()) {
            throw unsafe("holds data, and the result has no rows. Check that the input is complete, or add"
                    + " --allow-empty to replace it all the same.");
        }
    }

    private void refuseUnlessReplacingAll(String finding) {
        if (target.mode() == OutputMode.APPEND) {
            throw unsafe(finding + ". Append to a folder that holds only data files.");
        }
        if (!target.replaceAll()) {
            throw unsafe(finding + ". Check the path, or add --replace-all to replace everything there.");
        }
    }

    private MillraceException unsafe(String problem) {
        return new MillraceException(ErrorCode.UNSAFE_OUTPUT, "The output " + target.path() + " " + problem);
    }
}
