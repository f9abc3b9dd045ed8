package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.cli.console.Console;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import picocli.CommandLine.ParameterException;

/**
 * One JVM that answers every {@code millrace} of the manual's scripts, which spares a start for each. It is apart from
 * the test's JVM because relative paths must mean the same to it as to the scripts.
 */
final class ManualShell {
    /** Defines the command for bash. {@code run} takes over its JVM, so it gets one of its own. */
    static final String FUNCTIONS = """
            millrace() {
              if [[ $ACTION == execute && $1 == run ]]; then
                "$JAVA" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 io.millrace.cli.command.Cli "$@"
                return
              fi
              local status
              printf '%s\\0' "$ACTION" "$@" >"$SPOOL/request"
              read -r status <"$SPOOL/status"
              cat "$SPOOL/out"
              cat "$SPOOL/err" >&2
              return "$status"
            }
            bin/millrace() { millrace "$@"; }
            """;

    private ManualShell() {}

    /** The argument is a folder with the named pipes {@code request} and {@code status}. */
    public static void main(String[] args) throws IOException {
        Path spool = Path.of(args[0]);
        ProcessHandle.current().parent().ifPresent(test -> {
            var unused = test.onExit().thenRun(() -> System.exit(1));
        });
        while (true) {
            List<String> request =
                    List.of(Files.readString(spool.resolve("request")).split("\0", -1));
            String[] arguments = request.subList(1, request.size() - 1).toArray(String[]::new);
            int status = answer(spool, request.get(0).equals("parse"), arguments);
            Files.writeString(spool.resolve("status"), status + "\n");
        }
    }

    private static int answer(Path spool, boolean parseOnly, String[] arguments) throws IOException {
        try (FileChannel out = FileChannel.open(
                        spool.resolve("out"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.TRUNCATE_EXISTING);
                PrintStream err = new PrintStream(spool.resolve("err").toFile(), UTF_8)) {
            if (!parseOnly) {
                return Cli.execute(new Console(out, Console.Kind.FILE, err, Console.Kind.FILE), () -> {}, arguments);
            }
            try {
                Cli.parser(new RootCommand(), arguments).parseArgs(arguments);
                return Cli.DONE;
            } catch (ParameterException e) {
                err.println(UsageErrors.describe(e));
                return Cli.FAILED;
            }
        }
    }
}
