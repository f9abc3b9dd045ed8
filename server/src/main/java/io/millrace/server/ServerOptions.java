package io.millrace.server;

import io.millrace.tuning.Profile;
import java.time.Duration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a server runs.
 *
 * @param port 0 for any that is free
 * @param tls required unless the host is a loopback address
 * @param tokenFile made, with a new token, if it does not exist
 * @param results where tasks write large results; null for the default
 * @param retention how long those can be fetched
 * @param patience how long a query may take before its client is given endpoints to wait on
 * @param maxQueries how many run at once
 * @param maxQueued how many more may wait
 */
public record ServerOptions(
        Path catalog,
        String host,
        int port,
        @Nullable Tls tls,
        java.nio.file.Path tokenFile,
        @Nullable Path results,
        Duration retention,
        Duration patience,
        int maxQueries,
        int maxQueued,
        Profile profile) {
    /** PEM files: the certificate chain, and its PKCS #8 key. */
    public record Tls(java.nio.file.Path certificate, java.nio.file.Path key) {}
}
