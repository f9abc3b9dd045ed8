package io.millrace.formats.delta;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.formats.ReadOptions;
import io.millrace.formats.Table;
import io.millrace.formats.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeltaTableTest {
    @Test
    void aShallowCloneNamesTheFileSystemsThatItsTasksNeedTokensFor(@TempDir java.nio.file.Path table)
            throws IOException {
        String definition = """
{"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
{"metaData":{"id":"clone","format":{"provider":"parquet","options":{}},"partitionColumns":[],\
"configuration":{},"schemaString":"{\\"type\\":\\"struct\\",\\"fields\\":\
[{\\"name\\":\\"id\\",\\"type\\":\\"long\\",\\"nullable\\":true,\\"metadata\\":{}}]}"}}
""";
        Files.writeString(
                Files.createDirectory(table.resolve(DeltaFolder.LOG)).resolve("0".repeat(20) + ".json"),
                definition
                        + add("own.parquet")
                        + add("unmounted://source/t/a.parquet")
                        + add("unmounted://source/t/b.parquet"));

        Table clone = Tables.open(new Configuration(), List.of(table.toUri().toString()), ReadOptions.INFERRED);

        assertThat(clone.referredFileSystems()).containsExactly(new Path("file:/"), new Path("unmounted://source/"));
    }

    private static String add(String path) {
        return "{\"add\":{\"path\":\"" + path
                + "\",\"partitionValues\":{},\"size\":1,\"modificationTime\":1,\"dataChange\":true}}\n";
    }
}
