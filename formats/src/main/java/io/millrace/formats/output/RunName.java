package io.millrace.formats.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The part of a lock's or folder's name that tells whose it is: machine, process and run. It has no dot.
 *
 * @param process the pid, the process's start and a number that tells the runs of one process apart
 */
record RunName(String machine, long pid, String process, String runId) {
    /** What this machine can tell of a run's process. */
    enum Life {
        GONE,
        ALIVE,
        THIS_PROCESS,
        UNKNOWN
    }

    private static final Pattern TEXT = Pattern.compile("(\\w+)-(\\d{1,18})-(\\w+)-(.*)");
    private static final String THIS_MACHINE = thisMachine();
    private static final String THIS_START = start(ProcessHandle.current());
    private static final int LONGEST_ID = 64;

    static RunName fresh(String runId) {
        String label = runId.replaceAll("[^A-Za-z0-9-]", "_");
        return new RunName(
                THIS_MACHINE,
                ProcessHandle.current().pid(),
                THIS_START + Integer.toHexString(ThreadLocalRandom.current().nextInt()),
                label.substring(0, Math.min(label.length(), LONGEST_ID)));
    }

    static Optional<RunName> parse(String text) {
        Matcher parts = TEXT.matcher(text);
        return parts.matches()
                ? Optional.of(
                        new RunName(parts.group(1), Long.parseLong(parts.group(2)), parts.group(3), parts.group(4)))
                : Optional.empty();
    }

    Life life() {
        if (!machine.equals(THIS_MACHINE)) {
            return Life.UNKNOWN;
        }
        Optional<ProcessHandle> handle = ProcessHandle.of(pid);
        if (handle.isEmpty() || isZombie()) {
            return Life.GONE;
        }
        // Another start means that the pid was used again, or only that the clock was set.
        if (!process.startsWith(start(handle.get()))) {
            return Life.UNKNOWN;
        }
        return pid == ProcessHandle.current().pid() ? Life.THIS_PROCESS : Life.ALIVE;
    }

    /** In a container without an init process, nobody reaps what was killed. */
    private boolean isZombie() {
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"), ISO_8859_1);
            return stat.startsWith(") Z", stat.lastIndexOf(')'));
        } catch (IOException notLinux) {
            return false;
        }
    }

    private static String start(ProcessHandle process) {
        return Long.toString(process.info().startInstant().orElse(Instant.EPOCH).toEpochMilli(), 36) + "_";
    }

    /** Equal only for runs that can see each other's processes: the same user, boot and container. */
    private static String thisMachine() {
        try {
            Path boot = Path.of("/proc/sys/kernel/random/boot_id");
            String system = Files.exists(boot)
                    ? Files.readAllLines(boot) + " " + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
                    : InetAddress.getLocalHost().toString();
            return digest(System.getProperty("user.name") + " " + system);
        } catch (IOException unknown) {
            return Long.toHexString(ThreadLocalRandom.current().nextLong());
        }
    }

    static String digest(String text) {
        return Long.toHexString(UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getLeastSignificantBits());
    }

    @Override
    public String toString() {
        return machine + "-" + pid + "-" + process + "-" + runId;
    }
}
