package io.millrace.minicluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A KDC, a cluster that demands Kerberos, and a second HDFS. It has a JVM to itself, since Hadoop's security is static.
 * It puts the example's customers on the first HDFS and its orders on the second, and runs until stdin ends.
 */
final class SecuredCluster {
    static final String PRINCIPAL = "etl/localhost@EXAMPLE.COM";
    static final String KEYTAB = "etl.keytab";
    static final String KRB5_CONF = "krb5.conf";

    /** Appears last, and holds the second file system's URI. */
    static final String READY = "ready";

    private SecuredCluster() {}

    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[0]);
        MiniKdc kdc = new MiniKdc(
                MiniKdc.createConf(),
                Files.createDirectories(folder.resolve("kdc")).toFile());
        kdc.start();
        kdc.createPrincipal(folder.resolve(KEYTAB).toFile(), "etl/localhost", "HTTP/localhost");
        Files.copy(kdc.getKrb5conf().toPath(), folder.resolve(KRB5_CONF));
        Configuration settings = settings(folder);
        Configuration withDefaults = new Configuration();
        withDefaults.addResource(settings);
        UserGroupInformation.setConfiguration(withDefaults);
        UserGroupInformation.loginUserFromKeytab(
                PRINCIPAL, folder.resolve(KEYTAB).toString());

        try (MiniDFSCluster second = new MiniDFSCluster.Builder(
                                withDefaults, folder.resolve("second").toFile())
                        .build();
                MiniCluster first = new MiniCluster(folder.resolve("first"), settings, 1, 1)) {
            first.hdfs()
                    .copyFromLocalFile(hadoop(Built.CUSTOMERS), new org.apache.hadoop.fs.Path("/customers.parquet"));
            second.getFileSystem()
                    .copyFromLocalFile(hadoop(Built.ORDERS), new org.apache.hadoop.fs.Path("/orders.parquet"));
            Files.move(
                    Files.writeString(folder.resolve("draft"), second.getURI().toString()), folder.resolve(READY));
            System.in.readAllBytes();
        }
        kdc.stop();
    }

    private static org.apache.hadoop.fs.Path hadoop(Path file) {
        return new org.apache.hadoop.fs.Path(file.toUri());
    }

    private static Configuration settings(Path folder) {
        Configuration settings = new Configuration(false);
        String keytab = folder.resolve(KEYTAB).toString();
        settings.set("hadoop.security.authentication", "kerberos");
        for (String daemon : List.of("dfs.namenode", "dfs.datanode")) {
            settings.set(daemon + ".kerberos.principal", PRINCIPAL);
            settings.set(daemon + ".keytab.file", keytab);
        }
        for (String daemon : List.of("yarn.resourcemanager", "yarn.nodemanager", "mapreduce.jobhistory")) {
            settings.set(daemon + ".principal", PRINCIPAL);
            settings.set(daemon + ".keytab", keytab);
        }
        settings.set("dfs.web.authentication.kerberos.principal", "HTTP/localhost@EXAMPLE.COM");
        settings.set("dfs.web.authentication.kerberos.keytab", keytab);
        settings.setBoolean("dfs.block.access.token.enable", true);
        settings.setBoolean("ignore.secure.ports.for.testing", true);
        String realm = "-Djava.security.krb5.conf=" + folder.resolve(KRB5_CONF);
        settings.set("yarn.app.mapreduce.am.command-opts", "-Xmx768m " + realm);
        settings.set("mapreduce.map.java.opts", realm);
        return settings;
    }
}
