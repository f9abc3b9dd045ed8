package io.millrace.combiners.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.combiners.fold.FoldOperator;
import io.millrace.combiners.fold.ValueFold;
import io.millrace.combiners.fold.ValueKind;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every reducer of the corpus gets its verdict from every compiler's bytecode. */
class CorpusTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void safeReducersAreAcceptedAndTrapsAreNot(Sample.Compiler compiler) throws Exception {
        List<Sample> safe = Sample.read("safe.txt");
        List<Sample> traps = Sample.read("traps.txt");
        assertThat(List.of(safe.size(), traps.size())).allMatch(size -> size >= 50);
        SoftAssertions verdicts = new SoftAssertions();
        try (URLClassLoader loader =
                Sample.compile(Stream.concat(safe.stream(), traps.stream()).toList(), compiler, folder)) {
            for (Sample sample : safe) {
                Verdict verdict = ReducerProof.of(loader, sample.name(), Rounding.EXACT);
                verdicts.assertThat(verdict.toString())
                        .as(sample.name())
                        .startsWith("combinable")
                        .contains(sample.expected());
                if (compiler == Sample.Compiler.JAVAC_8 && verdict.fold().isPresent()) {
                    ReduceSide.assertCombiningChangesNothing(
                            sample, loader, verdict.fold().get());
                }
            }
            for (Sample sample : traps) {
                String expected = compiler == Sample.Compiler.JAVAC_11_WITHOUT_LINES
                        ? sample.expected().replace("line 2", sample.name() + ".reduce()")
                        : sample.expected();
                verdicts.assertThat(ReducerProof.of(loader, sample.name(), Rounding.EXACT)
                                .toString())
                        .as(sample.name())
                        .startsWith("not-combinable")
                        .contains(expected);
            }
            verdicts.assertThat(ReducerProof.of(loader, "FloatingSum", Rounding.MAY_DIFFER)
                            .fold())
                    .contains(new ValueFold(FoldOperator.SUM, ValueKind.DOUBLE));
            verdicts.assertThat(ReducerProof.of(loader, "FloatsIntoDouble", Rounding.MAY_DIFFER)
                            .fold())
                    .isEmpty();
        }
        verdicts.assertAll();
    }

    @Test
    void theComparisonOfOutputsNoticesAWrongCombiner() throws Exception {
        List<Sample> mean = Sample.read("traps.txt").stream()
                .filter(sample -> sample.name().equals("Mean"))
                .toList();
        try (URLClassLoader loader = Sample.compile(mean, Sample.Compiler.JAVAC_17, folder)) {
            assertThatThrownBy(() -> ReduceSide.assertCombiningChangesNothing(
                            mean.get(0), loader, new ValueFold(FoldOperator.SUM, ValueKind.INT)))
                    .isInstanceOf(AssertionError.class);
        }
    }

    @Test
    void aDamagedClassFileGetsAReason() throws Exception {
        try (URLClassLoader loader =
                Sample.compile(Sample.read("safe.txt").subList(0, 1), Sample.Compiler.JAVAC_17, folder)) {
            Path file = folder.resolve("ForEachSum.class");
            byte[] whole = Files.readAllBytes(file);
            for (int length = 0; length < whole.length - 16; length += 37) {
                Files.write(file, Arrays.copyOf(whole, length));
                assertThat(ReducerProof.of(loader, "ForEachSum", Rounding.EXACT).fold())
                        .isEmpty();
            }
        }
    }
}
