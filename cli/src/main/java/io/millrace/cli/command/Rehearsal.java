package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import org.xerial.snappy.OSInfo;

/**
 * What {@code bin/millrace} runs once to make later starts quick: typical commands, whose classes the JVM lists for its
 * class-data archive, and a lasting copy of the native libraries that would otherwise be unpacked at each start.
 */
public final class Rehearsal {
    private Rehearsal() {}

    /** Takes the folder of the examples, a scratch folder, and the folder for native libraries. */
    public static void main(String[] args) throws IOException {
        Path scratch = Path.of(args[1]);
        // Copied, because the installation's path may hold characters that mean something in a glob.
        String orders = copy(Path.of(args[0], "orders.parquet"), scratch);
        String customers = copy(Path.of(args[0], "customers.parquet"), scratch);
        String joined = scratch.resolve("joined").toString();
        String report = scratch.resolve("report.json").toString();
        Termination termination = new Termination();
        Console console = new Console(
                Channels.newChannel(OutputStream.nullOutputStream()), Console.Kind.FILE, System.err, Console.Kind.FILE);
        String[][] commands = {
            {
                "join",
                orders,
                customers,
                "--on",
                "customer_id",
                "--strategy",
                "skew",
                "--reducers",
                "2",
                "-o",
                joined,
                "--report",
                report
            },
            {
                "join",
                orders,
                customers,
                "--on",
                "l.customer_id = r.customer_id",
                "--by",
                "region",
                "--agg",
                "count(*), sum(amount) as revenue",
                "-Dmapreduce.job.name=rehearsal"
            },
            {
                "aggregate",
                orders,
                "--where",
                "placed <= date '2030-01-01' and status in ('paid', 'open')",
                "--by",
                "status, customer_id",
                "--agg",
                "sum(amount * (1 - 0.1)) as net, avg(amount), min(placed), max(status)",
                "--having",
                "count(*) > 1",
                "-o",
                joined,
                "--mode",
                "overwrite"
            }
        };
        int status = 0;
        for (String[] command : commands) {
            status |= Cli.execute(console, termination::watch, command);
        }
        keepNativeLibraries(Files.createDirectories(Path.of(args[2])));
        termination.exit(status);
    }

    private static String copy(Path file, Path folder) throws IOException {
        return Files.copy(file, folder.resolve(file.getFileName())).toString();
    }

    private static void keepNativeLibraries(Path folder) throws IOException {
        keep("/org/xerial/snappy/native/" + OSInfo.getNativeLibFolderPathForCurrentOS(), "snappyjava", folder);
        String system = System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux";
        keep("/net/jpountz/util/" + system + "/" + System.getProperty("os.arch"), "lz4-java", folder);
    }

    private static void keep(String resourceFolder, String library, Path folder) throws IOException {
        Path file = folder.resolve(System.mapLibraryName(library)).toAbsolutePath();
        try (InputStream in = Rehearsal.class.getResourceAsStream(resourceFolder + "/" + file.getFileName())) {
            if (in != null) {
                Files.copy(in, file);
                System.load(file.toString());
            }
        } catch (UnsatisfiedLinkError e) {
            // The folder is mounted noexec, say. Without a copy the library unpacks itself as usual.
            Files.delete(file);
        }
    }
}
