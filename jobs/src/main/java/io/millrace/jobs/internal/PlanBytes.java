package io.millrace.jobs.internal;

import io.millrace.combiners.AggregateFunction;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.mapreduce.Serialized;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** A stage's plan as bytes. Unlike a split, it may hold functions that the user wrote. */
final class PlanBytes {
    private PlanBytes() {}

    /** Returns the classes of the user's functions within the value. */
    static List<Class<?>> write(Serializable value, OutputStream bytes) throws IOException {
        List<Class<?>> functions = new ArrayList<>();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes) {
            @Override
            protected void annotateClass(Class<?> type) {
                if (AggregateFunction.class.isAssignableFrom(type)) {
                    functions.add(type);
                }
            }
        }) {
            out.writeObject(value);
        } catch (NotSerializableException unfit) {
            if (functions.isEmpty()) {
                throw unfit;
            }
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    functions.get(functions.size() - 1).getName() + " cannot be sent to tasks, since it holds a "
                            + unfit.getMessage() + ", which is not Serializable. Make the function a record or a static"
                            + " class, with serializable fields.",
                    unfit);
        }
        return functions;
    }

    static <T> T fromBytes(byte[] bytes, Class<T> type) throws IOException {
        try (ObjectInputStream in = new PlanInput(bytes)) {
            return type.cast(in.readObject());
        } catch (ClassNotFoundException missing) {
            throw new IOException("The task's jars differ from the driver's", missing);
        }
    }

    /** A user's function may have fields of any class, and its plan runs the user's code anyway. */
    private static final class PlanInput extends ObjectInputStream {
        private boolean hasUserCode;

        PlanInput(byte[] bytes) throws IOException {
            super(new ByteArrayInputStream(bytes));
            setObjectInputFilter(found ->
                    hasUserCode ? ObjectInputFilter.Status.ALLOWED : Serialized.PLAN_CLASSES.checkInput(found));
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
            Class<?> type;
            try {
                type = super.resolveClass(description);
            } catch (ClassNotFoundException notBesideOurs) {
                // Under RunJar, a program's classes may be in a loader below the one that has Millrace.
                type = Class.forName(
                        description.getName(), false, Thread.currentThread().getContextClassLoader());
            }
            hasUserCode |= AggregateFunction.class.isAssignableFrom(type);
            return type;
        }
    }
}
