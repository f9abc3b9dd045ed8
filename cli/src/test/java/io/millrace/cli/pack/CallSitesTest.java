package io.millrace.cli.pack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

/** The JVM's own linking of the same classes is the reference. */
class CallSitesTest {
    @Test
    void lambdasAndMethodReferencesDoWhatTheJvmsDo() throws Exception {
        assertThat(linked(Lambdas.class).get()).isEqualTo(new Lambdas().get());
    }

    @Test
    void recordsCompareHashAndPrintAsTheJvmsDo() throws Exception {
        assertThat(linked(Records.class).get()).isEqualTo(new Records().get());
    }

    @Test
    void onlyASerializableLambdaIsLeftToTheJvm() throws Exception {
        assertThat(linked(Origins.class).get()).isEqualTo(List.of(false, true));
        String record = Records.Mixed.class.getName().replace('.', '/') + ".class";
        assertThat(new String(linkedFiles().get(record), ISO_8859_1)).doesNotContain("ObjectMethods");
    }

    private static Map<String, byte[]> linkedFiles() throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        for (Class<?> member : CallSitesTest.class.getNestMembers()) {
            String name = member.getName().replace('.', '/') + ".class";
            URL file = member.getResource("/" + name);
            try (InputStream in = file.openStream()) {
                files.put(name, in.readAllBytes());
            }
        }
        return CallSites.linked(files);
    }

    private static Supplier<?> linked(Class<? extends Supplier<?>> sample) throws Exception {
        Map<String, byte[]> files = linkedFiles();
        ClassLoader loader = new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) {
                byte[] code = files.get(name.replace('.', '/') + ".class");
                return defineClass(name, code, 0, code.length);
            }
        };
        return (Supplier<?>) loader.loadClass(sample.getName()).getConstructor().newInstance();
    }

    public static final class Lambdas implements Supplier<List<Object>> {
        private final List<Object> seen = new ArrayList<>();

        private interface Greeter {
            String name();

            @SuppressWarnings("UnnecessaryLambda")
            default Supplier<String> greeting() {
                return () -> "hello " + name();
            }
        }

        private static long twice(long value) {
            return 2 * value;
        }

        private Integer count() {
            return seen.size();
        }

        @Override
        @SuppressWarnings({"unchecked", "rawtypes"})
        public List<Object> get() {
            long wide = Long.MAX_VALUE - seen.size();
            double half = 0.5 + seen.size();
            Supplier<String> capturing = () -> wide + " " + half + " " + count();
            Function<Integer, Object> unboxedAndWidened = Lambdas::twice;
            IntToDoubleFunction widenedTwice = Lambdas::twice;
            LongSupplier privateAndUnboxed = this::count;
            Supplier<Float> generic = () -> 0.1f;
            DoubleSupplier unboxedFromObject = generic::get;
            ToIntFunction<Character> code = Character::charValue;
            ToLongFunction<CharSequence> onInterface = CharSequence::length;
            Predicate<Boolean> flag = Boolean::booleanValue;
            IntFunction<String> boxed = Objects::toString;
            Function<String, StringBuilder> constructor = StringBuilder::new;
            BiFunction<String, Integer, Character> unbound = String::charAt;
            Function<int[], int[]> copy = int[]::clone;
            Consumer<Object> dropsResult = seen::add;
            Greeter greeter = () -> "you";
            dropsResult.accept(capturing.get());
            Collections.addAll(
                    seen,
                    unboxedAndWidened.apply(Integer.MAX_VALUE),
                    widenedTwice.applyAsDouble(-3),
                    privateAndUnboxed.getAsLong(),
                    unboxedFromObject.getAsDouble(),
                    code.applyAsInt('\uffff'),
                    onInterface.applyAsLong("four"),
                    flag.test(true),
                    boxed.apply(7),
                    constructor.apply("ab").reverse().toString(),
                    unbound.apply("abc", 1),
                    copy.apply(new int[] {5})[0],
                    greeter.greeting().get());
            try {
                seen.add(((Function) unboxedAndWidened).apply(1L));
            } catch (ClassCastException expected) {
                seen.add("refused");
            }
            return seen;
        }
    }

    public static final class Records implements Supplier<List<Object>> {
        private record Empty() {}

        private record Mixed(boolean z, byte b, short s, char c, int i, long l, float f, double d, Object o) {}

        @Override
        public List<Object> get() {
            List<Object> values = new ArrayList<>(List.of(new Empty(), "other"));
            for (int changed = -2; changed < 9; changed++) {
                values.add(new Mixed(
                        changed == 0,
                        (byte) (changed == 1 ? -1 : 1),
                        (short) (changed == 2 ? -2 : 2),
                        changed == 3 ? 'x' : 'y',
                        changed == 4 ? -4 : 4,
                        changed == 5 ? Long.MIN_VALUE : 0,
                        changed == 6 ? 0.1f : Float.NaN,
                        changed == 7 ? -0.0 : 0.0,
                        changed == 8 ? null : List.of(new Empty())));
            }
            List<Object> seen = new ArrayList<>();
            for (Object value : values) {
                Collections.addAll(seen, value.toString(), value.hashCode());
                values.forEach(other -> seen.add(value.equals(other)));
            }
            return seen;
        }
    }

    public static final class Origins implements Supplier<List<Boolean>> {
        @Override
        public List<Boolean> get() {
            Runnable plain = () -> {};
            Runnable serializable = (Runnable & Serializable) () -> {};
            return List.of(plain.getClass().isHidden(), serializable.getClass().isHidden());
        }
    }
}
