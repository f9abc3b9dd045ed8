package io.millrace.cli.command;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.tuning.run.ExitCalls;
import java.security.Permission;
import org.jspecify.annotations.Nullable;

/**
 * Oozie's launcher turns {@code System.exit} into an exception, which a program under {@code run} may catch and carry
 * on from. This stands before that trap and does what the JVM would: the call does not return, and the command is
 * interrupted as by its shutdown hook.
 */
@SuppressWarnings("removal") // Oozie has installed a security manager, so this JVM still has them.
final class OozieExitTrap extends SecurityManager implements AutoCloseable {
    private final Thread launcher = Thread.currentThread();
    private final @Nullable SecurityManager oozies = System.getSecurityManager();
    private @Nullable Integer programStatus;
    private boolean closed;

    private OozieExitTrap() {}

    static OozieExitTrap set() {
        OozieExitTrap trap = new OozieExitTrap();
        if (trap.oozies != null) {
            System.setSecurityManager(trap);
        }
        return trap;
    }

    /** The status of the first call of {@code System.exit}, if there was one, or else the given status. */
    synchronized int statusOr(int status) {
        return programStatus == null ? status : programStatus;
    }

    @Override
    public void checkExit(int status) {
        if (launcher.equals(Thread.currentThread())) {
            requireNonNull(oozies).checkExit(status);
            return;
        }
        synchronized (this) {
            if (programStatus == null && !closed) {
                programStatus = status;
                ExitCalls.note(status);
                launcher.interrupt();
            }
        }
        // The JVM may end once the launcher has reported the action's result.
        Uninterruptibles.joinUninterruptibly(launcher);
    }

    @Override
    public void checkPermission(Permission permission) {
        requireNonNull(oozies).checkPermission(permission);
    }

    @Override
    public void checkPermission(Permission permission, Object context) {
        requireNonNull(oozies).checkPermission(permission, context);
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (oozies != null) {
            System.setSecurityManager(oozies);
        }
        // An interrupt that came too late for the command would fail the launcher's report.
        Thread.interrupted();
    }
}
