package io.millrace.cli.command;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.history.RunFilter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that pick runs of the history. */
final class RunFilterOptions {
    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Started at or after: an age (90m, 36h, 7d), a date, or a time in UTC.")
    private @Nullable String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Started before.")
    private @Nullable String until;

    @Option(names = "--tag", paramLabel = "KEY[=VALUE]", description = "With this tag.")
    private List<String> tags = new ArrayList<>();

    @Option(names = "--status", split = ",", paramLabel = "STATUS", description = "succeeded, failed or killed.")
    private List<String> statuses = new ArrayList<>();

    @Option(names = "--user", paramLabel = "NAME", description = "Run by this user.")
    private @Nullable String user;

    RunFilter filter() {
        return new RunFilter(
                time("--since", since),
                time("--until", until),
                tags,
                statuses.stream().map(RunFilterOptions::status).collect(Collectors.toSet()),
                user);
    }

    private static RunRecord.Status status(String word) {
        return Arrays.stream(RunRecord.Status.values())
                .filter(choice -> choice.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new MillraceException(
                        ErrorCode.INVALID_OPTION, "--status is \"" + word + "\". Give succeeded, failed or killed."));
    }

    private static @Nullable Instant time(String option, @Nullable String text) {
        return text == null
                ? null
                : RunFilter.parseTime(text, Instant.now())
                        .orElseThrow(
                                () -> new MillraceException(
                                        ErrorCode.INVALID_OPTION,
                                        option + " is \"" + text
                                                + "\". Give an age such as 7d, a date such as 2027-01-31, or a time such as 2027-01-31T08:00."));
    }
}
