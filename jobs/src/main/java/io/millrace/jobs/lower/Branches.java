package io.millrace.jobs.lower;

import static java.util.Objects.requireNonNull;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Lowers the inputs of one node side by side, so that their stages run at the same time. */
final class Branches {
    private static final int MAX_THREADS = 8;

    /** Lowers one input, given by its number. */
    interface Branch {
        Flow lower(int input) throws IOException;
    }

    private Branches() {}

    /** The first failure interrupts the other branches. However it ends, none of them is running afterwards. */
    static List<Flow> lower(StageRunner runner, List<PlanNode> inputs, Branch branch) throws IOException {
        List<Flow> flows = new ArrayList<>();
        if (!overlap(runner, inputs)) {
            for (int input = 0; input < inputs.size(); input++) {
                flows.add(branch.lower(input));
            }
            return flows;
        }
        ExecutorService threads = Executors.newFixedThreadPool(
                Math.min(MAX_THREADS, inputs.size()), work -> new Thread(work, "millrace-branch"));
        try {
            CompletionService<Flow> ended = new ExecutorCompletionService<>(threads);
            List<Future<Flow>> branches = Plans.range(inputs.size()).stream()
                    .map(input -> ended.submit(() -> branch.lower(input)))
                    .toList();
            for (int count = 0; count < branches.size(); count++) {
                await(ended.take());
            }
            branches.forEach(done -> flows.add(await(done)));
            return flows;
        } catch (InterruptedException interrupted) {
            throw stopped();
        } finally {
            threads.shutdownNow();
            awaitEnd(threads);
        }
    }

    /** Whether the inputs would be lowered at the same time. A scan has no stage of its own. */
    static boolean overlap(StageRunner runner, List<PlanNode> inputs) {
        return runner.isConcurrent()
                && inputs.stream().filter(input -> !Plans.isScan(input)).count() > 1;
    }

    static Flow await(Future<Flow> flow) {
        try {
            return flow.get();
        } catch (ExecutionException failure) {
            throw MillraceException.from(requireNonNull(failure.getCause()));
        } catch (InterruptedException interrupted) {
            throw stopped();
        }
    }

    private static MillraceException stopped() {
        Thread.currentThread().interrupt();
        return new MillraceException(ErrorCode.INTERRUPTED, "Interrupted while waiting for a stage.");
    }

    private static void awaitEnd(ExecutorService threads) {
        boolean interrupted = false;
        while (!threads.isTerminated()) {
            try {
                threads.awaitTermination(1, TimeUnit.MINUTES);
            } catch (InterruptedException again) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
