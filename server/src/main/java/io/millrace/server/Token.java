package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.auth2.Auth2Constants;
import org.apache.arrow.flight.auth2.AuthUtilities;
import org.apache.arrow.flight.auth2.CallHeaderAuthenticator;

/** The secret that every call must bring: as a bearer token, or as the password of any user. */
final class Token implements CallHeaderAuthenticator {
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");
    private static final Pattern FORM = Pattern.compile("[!-~]{16,1000}");
    private static final SecureRandom RANDOM = new SecureRandom();

    private final String secret;

    private Token(String secret) {
        this.secret = secret;
    }

    /** 128 random bits, in hexadecimal. */
    static String unguessable() {
        byte[] bytes = new byte[16];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    static Token load(Path file) throws IOException {
        if (Files.notExists(file)) {
            Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
            Files.writeString(
                    Files.createFile(file, PosixFilePermissions.asFileAttribute(OWNER_ONLY)), unguessable() + "\n");
        }
        if (!Files.getPosixFilePermissions(file).stream()
                .allMatch(right -> right.name().startsWith("OWNER"))) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "Others have access to the token in " + file
                            + ". Remove the file to get a new token, or chmod 600 it.");
        }
        String secret = Files.readString(file, StandardCharsets.ISO_8859_1).strip();
        if (!FORM.matcher(secret).matches()) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    file + " must hold one word of 16 or more ASCII characters. Remove it to get a new token.");
        }
        return new Token(secret);
    }

    String sign(String text) {
        return Hashing.hmacSha256(secret.getBytes(UTF_8))
                .hashString(text, UTF_8)
                .toString();
    }

    /** Takes as long wherever the two differ. */
    static boolean same(String given, String expected) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), expected.getBytes(UTF_8));
    }

    @Override
    public AuthResult authenticate(CallHeaders headers) {
        String bearer = AuthUtilities.getValueFromAuthHeader(headers, Auth2Constants.BEARER_PREFIX);
        if (!same(bearer != null ? bearer : password(headers), secret)) {
            throw CallStatus.UNAUTHENTICATED
                    .withDescription("The token is missing or wrong. It is in the server's token file.")
                    .toRuntimeException();
        }
        return new AuthResult() {
            @Override
            public String getPeerIdentity() {
                return "";
            }

            @Override
            public void appendToOutgoingHeaders(CallHeaders reply) {
                // A client that logged in with a password expects to be told its bearer token.
                if (bearer == null) {
                    reply.insert(Auth2Constants.AUTHORIZATION_HEADER, Auth2Constants.BEARER_PREFIX + secret);
                }
            }
        };
    }

    private static String password(CallHeaders headers) {
        String encoded = AuthUtilities.getValueFromAuthHeader(headers, Auth2Constants.BASIC_PREFIX);
        try {
            String pair = encoded == null ? "" : new String(Base64.getDecoder().decode(encoded), UTF_8);
            return pair.substring(pair.indexOf(':') + 1);
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }
}
