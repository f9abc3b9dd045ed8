package io.millrace.cli.command;

import io.millrace.compression.Lz4Library;
import io.millrace.core.MillraceException;
import io.millrace.history.History;
import io.millrace.jobs.WarmUp;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/**
 * Gives a second core its share of a template's start under {@code hadoop jar}, where no class comes from an archive.
 * The steps are in the order in which the command needs them, and none depends on its arguments.
 */
final class ColdStart {
    private static final String NAME_NODE_PROTOCOL = "org.apache.hadoop.hdfs.protocolPB.ClientNamenodeProtocolPB";

    private static boolean ended;

    private final FutureTask<Configuration> site = new FutureTask<>(this::loadSite);
    private boolean onHdfs;

    private ColdStart() {}

    /** Whether the launcher of {@code millrace.jar} has loaded us, and not {@code bin/millrace}. */
    static boolean applies() {
        return !ClassLoader.getSystemClassLoader().equals(ColdStart.class.getClassLoader());
    }

    static ColdStart begin(@Nullable WarmUp planner) {
        ColdStart start = new ColdStart();
        if (planner == WarmUp.QUERIES) {
            // It takes as long as all else before planning.
            planner.start();
        }
        inBackground(() -> {
            start.site.run();
            if (start.onHdfs) {
                loadNameNodeProtocol();
            }
            if (planner != null) {
                planner.finish();
            }
            withTemporaryFiles(ColdStart::loadCodecs);
            History.warmUp();
        });
        return start;
    }

    /** With an archive, the hints cost about what they save. */
    static void hint(CompilerHints.Excluded excluded) {
        if (applies()) {
            inBackground(() -> withTemporaryFiles(() -> CompilerHints.give(excluded)));
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "millrace-start");
        thread.setDaemon(true);
        thread.start();
    }

    /** Runs a step that would leave a file behind if the JVM exited during it. */
    private static synchronized void withTemporaryFiles(Runnable step) {
        if (!ended) {
            step.run();
        }
    }

    /** Call it before the JVM exits. */
    static synchronized void end() {
        ended = true;
    }

    /** The site's configuration. Waiting for it keeps two threads from initialising Hadoop's classes at once. */
    Configuration site() {
        try {
            return site.get();
        } catch (ExecutionException forTheCallerToMeet) {
            return new JobConf();
        } catch (InterruptedException e) {
            throw MillraceException.interrupted();
        }
    }

    private Configuration loadSite() throws IOException {
        Configuration conf = new JobConf();
        onHdfs = "hdfs".equals(FileSystem.getDefaultUri(conf).getScheme());
        if (onHdfs) {
            HdfsConfiguration.init();
            // A malformed file must fail here, and not in a class's initialiser, which cannot be tried again.
            conf.size();
            UserGroupInformation.getCurrentUser();
        }
        return conf;
    }

    /** Most tables are in Snappy, and shuffles in LZ4. Each library first copies its native code to a file. */
    private static void loadCodecs() {
        try {
            Snappy.maxCompressedLength(0);
            Lz4Library.FACTORY.fastCompressor();
        } catch (LinkageError | SnappyError forTheirUsersToMeet) {
            // This run may need neither.
        }
    }

    /** The client's proxy loads a class for each of the protocol's 250 messages. The JVM keeps the proxy's class. */
    private static void loadNameNodeProtocol() {
        try {
            Class<?> protocol = Class.forName(NAME_NODE_PROTOCOL, false, HdfsConfiguration.class.getClassLoader());
            Proxy.newProxyInstance(protocol.getClassLoader(), new Class<?>[] {protocol}, (proxy, method, args) -> null);
        } catch (ClassNotFoundException anotherRelease) {
            // The run is only slower.
        }
    }
}
