package io.millrace.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private final AtomicLong nanos = new AtomicLong();

    @Test
    void aLogGetsTheApplicationAndALineNowAndThen() {
        Progress progress = new Progress(console(Console.Kind.FILE), nanos::get);
        progress.stageStarted("join", "application_1_2", "http://localhost/2");
        for (int second = 1; second <= 25; second++) {
            nanos.set(TimeUnit.SECONDS.toNanos(second));
            progress.progress("join", second / 40.0);
        }
        assertThat(screen.toString(UTF_8))
                .isEqualTo("join: application_1_2 http://localhost/2\njoin: 25%\njoin: 50%\n");
    }

    @Test
    void aTerminalGetsABarThatMakesWayForResults() throws IOException {
        Console console = console(Console.Kind.TERMINAL);
        new Progress(console, nanos::get).progress("join", 0.5);
        console.print("result");
        assertThat(screen.toString(UTF_8))
                .isEqualTo("\r\033[K[###############...............] 50% 0s join\r\033[Kresult\n");
    }

    @Test
    void anErrorThatQuotesDataCannotSteerTheTerminal() {
        console(Console.Kind.TERMINAL).say("bad value \033]0;title\007\r" + (char) 0x9B);
        assertThat(screen.toString(UTF_8)).isEqualTo("bad value \\u001b]0;title\\u0007\\r\\u009b\n");
    }

    private Console console(Console.Kind kind) {
        return new Console(Channels.newChannel(screen), kind, new PrintStream(screen, true, UTF_8), kind);
    }
}
