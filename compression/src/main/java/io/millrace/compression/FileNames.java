package io.millrace.compression;

import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.CryptoInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** Finds the file behind a stream, for an error message. Hadoop gives a codec no path, and its streams no getter. */
final class FileNames {
    /** Where the streams of the local file system, HDFS, S3A and ABFS keep it. */
    private static final Set<String> FIELDS = Set.of("file", "src", "pathStr", "path");

    private FileNames() {}

    static String of(InputStream in, Configuration conf) {
        for (InputStream layer = in; layer != null; layer = unwrap(layer)) {
            for (Class<?> type = layer.getClass(); type != null; type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    Object value = FIELDS.contains(field.getName()) ? read(field, layer) : null;
                    if (value instanceof Path || value instanceof String) {
                        return value.toString();
                    }
                }
            }
        }
        return conf.get(MRJobConfig.MAP_INPUT_FILE, "The compressed input");
    }

    private static @Nullable InputStream unwrap(InputStream in) {
        if (in instanceof FSDataInputStream data) {
            return data.getWrappedStream();
        }
        return in instanceof CryptoInputStream encrypted ? encrypted.getWrappedStream() : null;
    }

    private static @Nullable Object read(Field field, InputStream owner) {
        try {
            return field.trySetAccessible() ? field.get(owner) : null;
        } catch (IllegalAccessException closed) {
            return null;
        }
    }
}
