package io.millrace.combiners.proof;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.hadoop.examples.WordCount;
import org.apache.hadoop.mapreduce.Reducer;
import org.junit.jupiter.api.Test;

/** Every reducer in Hadoop's library and examples. */
class HadoopReducersTest {
    private static final String HADOOP = "org.apache.hadoop.";
    private static final ClassLoader LOADER = HadoopReducersTest.class.getClassLoader();
    private static final String SUMS = "takes the sum";
    private static final Map<String, String> EXPECTED = Map.ofEntries(
            Map.entry("examples.BaileyBorweinPlouffe$BbpReducer", "as BytesWritable"),
            Map.entry("examples.DBCountPageView$PageviewReducer", SUMS),
            Map.entry("examples.QuasiMonteCarlo$QmcReducer", "second loop"),
            Map.entry("examples.SecondarySort$Reduce", "writes output"),
            Map.entry("examples.WordCount$IntSumReducer", SUMS),
            Map.entry("examples.WordMean$WordMeanReducer", SUMS),
            Map.entry("examples.WordMedian$WordMedianReducer", SUMS),
            Map.entry("examples.WordStandardDeviation$WordStandardDeviationReducer", SUMS),
            Map.entry("examples.pi.DistSum$ReduceSide$SummingReducer", "as SummationWritable"),
            Map.entry("examples.terasort.TeraChecksum$ChecksumReducer", "as Unsigned16"),
            Map.entry("examples.terasort.TeraValidate$ValidateReducer", "second loop"),
            Map.entry("mapred.lib.ChainReducer", "hands the values"),
            Map.entry("mapred.lib.FieldSelectionMapReduce", "inside the loop"),
            Map.entry("mapred.lib.IdentityReducer", "writes output"),
            Map.entry("mapred.lib.LongSumReducer", SUMS),
            Map.entry("mapred.lib.aggregate.ValueAggregatorCombiner", "addNextValue"),
            Map.entry("mapred.lib.aggregate.ValueAggregatorJobBase", "has no reduce method"),
            Map.entry("mapred.lib.aggregate.ValueAggregatorMapper", "ignores its values"),
            Map.entry("mapred.lib.aggregate.ValueAggregatorReducer", "addNextValue"),
            Map.entry("mapred.pipes.PipesReducer", "as Writable"),
            Map.entry("mapreduce.Reducer", "writes every value"),
            Map.entry("mapreduce.lib.aggregate.ValueAggregatorCombiner", "as Text"),
            Map.entry("mapreduce.lib.aggregate.ValueAggregatorReducer", "as Text"),
            Map.entry("mapreduce.lib.chain.ChainReducer", "overrides run()"),
            Map.entry("mapreduce.lib.fieldsel.FieldSelectionReducer", "inside the loop"),
            Map.entry("mapreduce.lib.reduce.IntSumReducer", SUMS),
            Map.entry("mapreduce.lib.reduce.LongSumReducer", SUMS),
            Map.entry("mapreduce.lib.reduce.WrappedReducer", "writes every value"));

    @Test
    void eachGetsTheRightVerdict() throws Exception {
        Map<String, String> verdicts = new TreeMap<>();
        for (Class<?> inJar : List.of(Reducer.class, WordCount.class)) {
            for (String name : reducersBeside(inJar)) {
                verdicts.put(
                        name.substring(HADOOP.length()),
                        ReducerProof.of(LOADER, name, Rounding.EXACT).toString());
            }
        }
        assertThat(verdicts).containsOnlyKeys(EXPECTED.keySet());
        EXPECTED.forEach((name, words) -> {
            assertThat(verdicts.get(name)).as(name).contains(words);
            assertThat(CombinerFaults.find(LOADER, HADOOP + name)).as(name).isEmpty();
        });
    }

    private static List<String> reducersBeside(Class<?> type) throws Exception {
        ClassFiles files = new ClassFiles(LOADER);
        try (ZipFile jar = new ZipFile(
                Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                        .toFile())) {
            return jar.stream()
                    .map(ZipEntry::getName)
                    .filter(name ->
                            name.matches("org/apache/hadoop/(mapred|mapreduce|examples)/(?!v2|proto).*\\.class"))
                    .map(name -> name.substring(0, name.lastIndexOf('.')))
                    .filter(name -> files.lineage(name).stream()
                            .anyMatch(ancestor -> ancestor.name.equals(ReducerClass.NEW_BASE)
                                    || ancestor.interfaces.contains("org/apache/hadoop/mapred/Reducer")))
                    .map(name -> name.replace('/', '.'))
                    .toList();
        }
    }
}
