package io.millrace.jobs.lower;

import io.millrace.jobs.stage.BlockFile;
import java.util.List;

/**
 * What a stage wrote, or would write.
 *
 * @param files its block files; none for the user's output or an estimate
 * @param blockBytes the heap that those take when read
 */
public record StageResult(List<BlockFile> files, long rows, long blockBytes, boolean isEstimate) {
    public StageResult {
        files = List.copyOf(files);
    }
}
