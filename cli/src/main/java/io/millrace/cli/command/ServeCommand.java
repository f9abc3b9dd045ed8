package io.millrace.cli.command;

import static java.util.Objects.requireNonNull;

import io.millrace.cli.console.Console;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.MillraceHome;
import io.millrace.server.ServerOptions;
import io.millrace.server.SqlServer;
import io.millrace.tuning.Profile;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace serve}. */
@Command(
        customSynopsis = "millrace serve --catalog FILE.yaml [OPTION]...",
        description = "Answer JDBC, ODBC and ADBC clients through Arrow Flight SQL.",
        footer = "  millrace serve --catalog tables.yaml --port 32010")
final class ServeCommand extends Subcommand {
    private static final int MAX_PORT = 65_535;
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    @Option(names = "--catalog", required = true, paramLabel = "FILE.yaml", description = "The tables to serve.")
    private @Nullable Path catalog;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "127.0.0.1 by default. Any but a loopback address needs TLS.")
    private String host = "127.0.0.1";

    @Option(names = "--port", paramLabel = "N", description = "32010 by default; 0 for any that is free.")
    private int port = 32_010;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Made at the first start; token in MILLRACE_HOME by default.")
    private java.nio.file.Path tokenFile = MillraceHome.path().resolve("token");

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "The server's certificate chain, as PEM.")
    private java.nio.file.@Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its PKCS #8 key, as PEM.")
    private java.nio.file.@Nullable Path key;

    @Option(names = "--results", paramLabel = "PATH", description = "The folder in which tasks write results.")
    private @Nullable Path results;

    @Option(
            names = "--retain",
            paramLabel = "TIME",
            description = "How long a large result can be fetched; 24h by default.")
    private Duration retention = Duration.ofHours(24);

    @Option(names = "--max-queries", paramLabel = "N", description = "How many run at once; 4 by default.")
    private Integer maxQueries = 4;

    @Option(names = "--max-queued", paramLabel = "N", description = "How many more may wait; 32 by default.")
    private Integer maxQueued = 32;

    @Option(names = "--profile", paramLabel = "NAME|FILE", description = "How to tune the jobs; auto by default.")
    private String profile = Profile.AUTO.name();

    @Option(names = "--no-warm-up", description = "Run no made-up queries to have the JVM compile the server's code.")
    private boolean staysCold;

    @Override
    int run(Supplier<Configuration> site, Console console) throws IOException {
        require((certificate == null) == (key == null), "Give both --tls-cert and --tls-key, or neither.");
        require(port >= 0 && port <= MAX_PORT, "--port is " + port + ". Give a number from 0 to " + MAX_PORT + ".");
        require(!retention.isZero(), "--retain leaves no time to fetch a result. Give one such as 24h.");
        Configuration conf = site.get();
        ServerOptions.Tls tls = certificate == null || key == null ? null : new ServerOptions.Tls(certificate, key);
        ServerOptions options = new ServerOptions(
                requireNonNull(catalog),
                host,
                port,
                tls,
                tokenFile,
                results,
                retention,
                PATIENCE,
                maxQueries,
                maxQueued,
                Profile.of(profile, conf));
        try (SqlServer server = SqlServer.start(conf, options, console::say)) {
            if (!staysCold) {
                SqlServer.rehearse(conf, console::say);
            }
            console.say("Serving " + jdbcUrl(host, server.port(), tls != null) + " to clients with the token in "
                    + tokenFile);
            if (!staysCold) {
                server.warmUp();
            }
            new CountDownLatch(1).await();
        } catch (InterruptedException signalled) {
            console.say("Stopped.");
        }
        return Cli.DONE;
    }

    static String jdbcUrl(String host, int port, boolean encrypted) {
        boolean isBareIpv6 = host.contains(":") && !host.startsWith("[");
        return "jdbc:arrow-flight-sql://" + (isBareIpv6 ? "[" + host + "]" : host) + ":" + port + "/?useEncryption="
                + encrypted;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new MillraceException(ErrorCode.INVALID_OPTION, message);
        }
    }
}
