package io.millrace.tuning.run;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.jspecify.annotations.Nullable;

/**
 * Stands before Hadoop's providers of a cluster's client. A job of either API asks for one with its live configuration,
 * when that is complete and before splits and uploads are made from it.
 */
final class Interceptor extends ClientProtocolProvider {
    private final List<ClientProtocolProvider> stock = new ArrayList<>();
    private final JobPreparer preparer;
    private final Submissions submissions;

    private Interceptor(JobPreparer preparer, Submissions submissions) {
        this.preparer = preparer;
        this.submissions = submissions;
    }

    /**
     * Replaces Hadoop's list of providers for the rest of this JVM's life. A service file would come after Hadoop's own,
     * and be read only if nothing had used {@link Cluster} yet.
     */
    static void install(JobPreparer preparer, Submissions submissions) {
        Interceptor interceptor = new Interceptor(preparer, submissions);
        try {
            Field providers = Cluster.class.getDeclaredField("frameworkLoader");
            providers.setAccessible(true);
            for (Object provider : (Iterable<?>) providers.get(null)) {
                interceptor.stock.add((ClientProtocolProvider) provider);
            }
            providers.set(null, List.of(interceptor));
        } catch (ReflectiveOperationException e) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED, "Jobs cannot be intercepted on this Hadoop. Use release 3.3.6 to 3.5.", e);
        }
    }

    @Override
    public @Nullable ClientProtocol create(Configuration conf) throws IOException {
        // The local runner copies the configuration as it is made, so the tuning comes first.
        TunedJob tuned = isForSubmission() ? prepare(conf) : null;
        ClientProtocol client = null;
        try {
            client = connect(null, conf, tuned);
            return client;
        } finally {
            if (client == null && tuned != null) {
                tuned.undo();
            }
        }
    }

    @Override
    public @Nullable ClientProtocol create(InetSocketAddress address, Configuration conf) throws IOException {
        return connect(address, conf, null);
    }

    @Override
    public void close(ClientProtocol client) throws IOException {
        ((Client) Proxy.getInvocationHandler(client)).close();
    }

    /** {@code new JobClient(conf)} and {@code new Cluster(conf)} ask for a client too, with unfinished settings. */
    private static boolean isForSubmission() {
        return StackWalker.getInstance()
                .walk(frames -> frames.dropWhile(frame -> !frame.getClassName().equals(Cluster.class.getName()))
                        .map(StackWalker.StackFrame::getClassName)
                        .dropWhile(Cluster.class.getName()::equals)
                        .findFirst()
                        .filter(caller -> caller.startsWith(Job.class.getName() + "$"))
                        .isPresent());
    }

    private TunedJob prepare(Configuration conf) throws IOException {
        try {
            return preparer.prepare(conf);
        } catch (RuntimeException e) {
            submissions.refuse(MillraceException.from(e));
            submissions.holdIfStopped();
            throw new IOException(e);
        }
    }

    private @Nullable ClientProtocol connect(
            @Nullable InetSocketAddress address, Configuration conf, @Nullable TunedJob tuned) throws IOException {
        for (ClientProtocolProvider provider : stock) {
            ClientProtocol client = address == null ? provider.create(conf) : provider.create(address, conf);
            if (client != null) {
                return (ClientProtocol) Proxy.newProxyInstance(
                        Interceptor.class.getClassLoader(),
                        new Class<?>[] {ClientProtocol.class},
                        new Client(provider, client, tuned));
            }
        }
        return null;
    }

    /** Hadoop's client, watched for a submission and for the ends of jobs. */
    private final class Client implements InvocationHandler {
        private final ClientProtocolProvider provider;
        private final ClientProtocol delegate;
        private final @Nullable TunedJob tuned;
        private volatile @Nullable JobID submitted;

        Client(ClientProtocolProvider provider, ClientProtocol delegate, @Nullable TunedJob tuned) {
            this.provider = provider;
            this.delegate = delegate;
            this.tuned = tuned;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
            try {
                if (tuned != null && method.getName().equals("submitJob")) {
                    return submit(tuned, (JobID) args[0], () -> (JobStatus) method.invoke(delegate, args));
                }
                Object result = method.invoke(delegate, args);
                if (method.getName().equals("getJobStatus")) {
                    submissions.holdIfStopped();
                    submissions.observe((JobID) args[0], (JobStatus) result);
                }
                return result;
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        }

        private JobStatus submit(TunedJob job, JobID id, Callable<JobStatus> submission) throws Exception {
            Thread thread = Thread.currentThread();
            ClassLoader context = thread.getContextClassLoader();
            try {
                thread.setContextClassLoader(preparer.taskLoader(context));
                JobStatus status = submissions.submit(id, job, delegate, submission);
                submitted = id;
                return status;
            } finally {
                thread.setContextClassLoader(context);
                job.undo();
            }
        }

        /** A job that is still running keeps its client, through which we may have to kill it. */
        void close() throws IOException {
            JobID id = submitted;
            if (id == null || !submissions.isRunning(id)) {
                provider.close(delegate);
            }
        }
    }
}
