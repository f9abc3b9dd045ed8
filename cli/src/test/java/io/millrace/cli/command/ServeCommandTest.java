package io.millrace.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeCommandTest {
    @ParameterizedTest
    @CsvSource({"127.0.0.1, 127.0.0.1", "localhost, localhost", "::1, [::1]", "[::1], [::1]"})
    void printsAHostAsAUrlHasIt(String host, String printed) {
        assertThat(ServeCommand.jdbcUrl(host, 32010, false))
                .isEqualTo("jdbc:arrow-flight-sql://" + printed + ":32010/?useEncryption=false");
    }
}
