package io.millrace.core;

import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** A file system that can confirm a listing much faster than it can make one. */
public interface ConfirmsListings {
    /**
     * True only if the folder's entries whose names matter are just these, all unchanged. False tells nothing.
     *
     * @param earlier from this kind of file system, in order by name
     */
    boolean stillLists(Path folder, Predicate<String> matters, List<FileStatus> earlier);
}
