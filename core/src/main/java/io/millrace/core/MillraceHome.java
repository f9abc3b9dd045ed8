package io.millrace.core;

import java.nio.file.Path;

/** The local folder of what Millrace keeps between runs. */
public final class MillraceHome {
    private MillraceHome() {}

    /** {@code MILLRACE_HOME}, or else {@code ~/.millrace}. It may not exist yet. */
    public static Path path() {
        String given = System.getenv("MILLRACE_HOME");
        if (given != null && !given.isEmpty()) {
            return Path.of(given).toAbsolutePath();
        }
        String home = System.getenv("HOME");
        return Path.of(home == null || home.isEmpty() ? System.getProperty("user.home") : home, ".millrace")
                .toAbsolutePath();
    }
}
