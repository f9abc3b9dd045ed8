package com.example;

import io.millrace.core.RunRecord;
import io.millrace.jobs.Millrace;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Sums the revenue by region. The arguments are the orders, the customers and the output folder. */
public final class Revenue {
    private Revenue() {}

    public static void main(String[] args) {
        if (args.length != 3) {
            System.err.println("Usage: Revenue ORDERS CUSTOMERS OUTPUT");
            System.exit(2);
        }
        RunRecord run = Millrace.join(new Configuration(), args[0], args[1])
                .on("customer_id")
                .by("region")
                .aggregate("sum(amount) as revenue")
                .output(new Path(args[2]))
                .run();
        System.out.println("Wrote " + run.rowsWritten() + " regions to " + run.output());
    }
}
