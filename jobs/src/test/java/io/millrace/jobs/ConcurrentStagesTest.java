package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.shuffle.SpillFolders;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.jobs.internal.ShuffleRoom;
import io.millrace.jobs.internal.ThreadedStage;
import io.millrace.jobs.lower.Lowering;
import io.millrace.jobs.lower.Machines;
import io.millrace.jobs.lower.Overrides;
import io.millrace.jobs.lower.Precedents;
import io.millrace.jobs.lower.Stage;
import io.millrace.jobs.lower.StageResult;
import io.millrace.jobs.lower.StageRunner;
import io.millrace.jobs.plan.PlanNode;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The stages of a union of two aggregates, handed to runners that run nothing. */
@Timeout(120)
class ConcurrentStagesTest {
    private static Oracle oracle;
    private static PlanNode union;

    private interface Runner extends StageRunner {
        void meet(Stage stage) throws Exception;

        @Override
        default StageResult run(Stage stage) throws IOException {
            try {
                meet(stage);
            } catch (Exception failure) {
                throw MillraceException.from(failure);
            }
            return new StageResult(List.of(), 1, 8, true);
        }

        @Override
        default void decided(Decision decision) {}

        @Override
        default boolean isConcurrent() {
            return true;
        }
    }

    @BeforeAll
    static void plan() throws Exception {
        oracle = new Oracle();
        PlanNode table = oracle.read(oracle.table("pairs", "i as a, i * 2 as b", 3000));
        Schema key = table.schema().select(List.of(0));
        union = new PlanNode.Query(new PlanNode.Union(
                Stream.of(0, 1)
                        .<PlanNode>map(column -> new PlanNode.Aggregate(table, List.of(column), List.of(), key))
                        .toList(),
                key));
    }

    @AfterAll
    static void close() throws Exception {
        oracle.close();
    }

    private static void lower(Runner runner) throws IOException {
        Overrides none = new Overrides(JoinStrategy.AUTO, OptionalInt.empty(), OptionalLong.empty());
        new Lowering(
                        oracle.conf,
                        new Machines(false, 0, ByteSize.GIB, ByteSize.GIB),
                        none,
                        Precedents.none(),
                        "test",
                        oracle.newOutput(),
                        runner)
                .toBlocks(union);
    }

    @Test
    void independentStagesRunAtTheSameTime() throws Exception {
        CyclicBarrier both = new CyclicBarrier(2);
        Set<Integer> met = ConcurrentHashMap.newKeySet();

        lower(stage -> {
            if (stage.plan().shuffle() != null) {
                both.await();
                met.add(stage.number());
            }
        });

        assertThat(met).containsExactlyInAnyOrder(1, 2);
    }

    @Test
    void aFailureStopsTheOtherStageBeforeItIsThrown() {
        CyclicBarrier both = new CyclicBarrier(2);
        AtomicInteger stopped = new AtomicInteger();

        assertThatThrownBy(() -> lower(stage -> {
                    if (both.await() == 0) {
                        throw new MillraceException(ErrorCode.DIVIDE_BY_ZERO, "the first failure");
                    }
                    try {
                        new CountDownLatch(1).await();
                    } finally {
                        stopped.incrementAndGet();
                    }
                }))
                .hasMessageContaining("the first failure");
        assertThat(stopped).hasValue(1);
    }

    @Test
    void aShuffleTooLargeForTheDriverGivesUpBeforeWritingAnything() throws Exception {
        Set<Boolean> finished = ConcurrentHashMap.newKeySet();

        lower(stage -> {
            if (stage.plan().shuffle() != null) {
                finished.add(new ThreadedStage(
                                stage.plan(),
                                stage.splits(),
                                oracle.conf,
                                SpillFolders.of(oracle.conf),
                                stage.outputFolder(),
                                () -> {},
                                done -> {})
                        .run(1, new ShuffleRoom(100, false)));
                assertThat(stage.outputFolder().getFileSystem(oracle.conf).exists(stage.outputFolder()))
                        .isFalse();
            }
        });

        assertThat(finished).containsExactly(false);
    }
}
