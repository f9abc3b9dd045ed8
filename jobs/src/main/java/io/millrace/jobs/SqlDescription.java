package io.millrace.jobs;

import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import java.util.List;

/**
 * What is known of a query before it runs.
 *
 * @param parameters one for each {@code ?} and each distinct name, in the order of the text, with the type that its
 *     place needs. A {@code ?} is named by its number, from 1
 * @param ordered whether the order of the rows has a meaning
 */
public record SqlDescription(Schema result, List<Field> parameters, boolean ordered) {
    public SqlDescription {
        parameters = List.copyOf(parameters);
    }
}
