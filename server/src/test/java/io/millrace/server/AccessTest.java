package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class AccessTest extends ServerFixture {
    @Test
    void admitsOnlyTheToken() throws Exception {
        start();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("token"))))
                .isEqualTo("rw-------");
        for (String credentials : List.of("", "&token=" + token() + "0", "&user=me&password=guess")) {
            assertThatThrownBy(() -> query(DriverManager.getConnection(url() + credentials), "select 1"))
                    .hasStackTraceContaining("token is missing or wrong");
        }
        try (Connection connection = DriverManager.getConnection(url(), "anyone", token())) {
            assertThat(query(connection, "select 1")).containsExactly("1");
        }
        try (FlightSqlClient client = flight()) {
            FlightEndpoint endpoint =
                    client.execute("select 1", bearer()).getEndpoints().get(0);
            assertThatThrownBy(() -> client.getStream(endpoint.getTicket()).next())
                    .hasMessageContaining("token");
        }
        assertThat(log).noneMatch(line -> line.contains(Assertions.assertDoesNotThrow(this::token)));
    }

    @Test
    void refusesATokenThatIsWeakOrKnownToOthers() throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "secret");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        assertThatThrownBy(this::start).hasMessageContaining("chmod 600");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--------"));
        assertThatThrownBy(this::start).hasMessageContaining("16 or more");
    }

    @Test
    void refusesAnotherAddressWithoutTls() {
        host = "0.0.0.0";
        assertThatThrownBy(this::start).hasMessageContaining("needs TLS");
    }

    @Test
    void speaksTls() throws Exception {
        Path store = folder.resolve("keys.p12");
        List<String> command = new ArrayList<>(
                List.of(System.getProperty("java.home") + "/bin/keytool", "-keystore", store.toString()));
        command.addAll(List.of(
                "-genkeypair -alias test -keyalg EC -dname CN=localhost -ext san=dns:localhost -storepass testing"
                        .split(" ")));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), "testing".toCharArray());
        tls = new ServerOptions.Tls(
                pem("CERTIFICATE", keys.getCertificate("test").getEncoded()),
                pem("PRIVATE KEY", keys.getKey("test", "testing".toCharArray()).getEncoded()));
        try (Connection connection = connect("&tlsRootCerts=" + tls.certificate())) {
            assertThat(query(connection, "select count(*) from people")).containsExactly("2");
        }
        try (FlightSqlClient plain = flight()) {
            assertThatThrownBy(() -> plain.execute("select 1", bearer()))
                    .isInstanceOfSatisfying(
                            FlightRuntimeException.class,
                            refusal -> assertThat(refusal.status().code()).isEqualTo(FlightStatusCode.UNAVAILABLE));
        }
    }

    private Path pem(String label, byte[] bytes) throws IOException {
        return Files.writeString(
                Files.createTempFile(folder, "tls", ".pem"),
                "-----BEGIN " + label + "-----\n" + Base64.getMimeEncoder().encodeToString(bytes) + "\n-----END "
                        + label + "-----\n");
    }
}
