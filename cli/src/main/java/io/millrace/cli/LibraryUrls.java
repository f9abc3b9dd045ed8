package io.millrace.cli;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;

/** Names a library as {@code millrace:/JAR}, and one of its entries as {@code millrace:/JAR/ENTRY}. */
final class LibraryUrls extends URLStreamHandler {
    private final Libraries libraries;

    LibraryUrls(Libraries libraries) {
        this.libraries = libraries;
    }

    URL of(Libraries.Jar jar) throws MalformedURLException {
        return of("/" + jar.name());
    }

    URL of(Libraries.Jar jar, String entry) throws MalformedURLException {
        return of("/" + jar.name() + "/" + entry);
    }

    private URL of(String path) throws MalformedURLException {
        return new URL("millrace", "", -1, path, this);
    }

    @Override
    protected URLConnection openConnection(URL location) {
        return new URLConnection(location) {
            @Override
            public void connect() {}

            @Override
            public InputStream getInputStream() throws IOException {
                return new ByteArrayInputStream(content(getURL()));
            }
        };
    }

    private byte[] content(URL location) throws IOException {
        String[] jarAndEntry = location.getPath().substring(1).split("/", 2);
        for (Libraries.Jar jar : libraries.jars()) {
            if (jar.name().equals(jarAndEntry[0])) {
                if (jarAndEntry.length == 1) {
                    return libraries.content(jar);
                }
                for (int entry : libraries.find(jarAndEntry[1])) {
                    if (libraries.jars().get(libraries.jarOf(entry)).name().equals(jar.name())) {
                        return libraries.content(entry);
                    }
                }
            }
        }
        throw new FileNotFoundException(location.toString());
    }
}
