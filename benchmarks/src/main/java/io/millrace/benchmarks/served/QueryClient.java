package io.millrace.benchmarks.served;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.benchmarks.process.Resident;
import io.millrace.benchmarks.process.Timing;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** The part of a client's process that takes queries on stdin, and says on stdout what each delivered. */
interface QueryClient {
    String ANSWER = "answer ";

    /** One query, from sending it to its last row. */
    record Delivery(double seconds, long rows, long checksum) {}

    /** Fetches every row as quickly as it can, reading each value, and returns their number. */
    long fetch(String query, LongAdder digest);

    /** Fetches every row in order, and returns their number. */
    long check(String query, RowChecksum checksum);

    default void answerRequests() throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String request = requests.readLine(); request != null; request = requests.readLine()) {
            try {
                System.out.println(ANSWER + answer(request.split("\t", 3)));
            } catch (Exception e) {
                // Not only runtime exceptions, since Scala declares none.
                System.out.println(ANSWER + "failed " + e.toString().replace('\n', ' '));
            }
        }
    }

    private String answer(String[] request) {
        List<String> order = request[1].isEmpty() ? List.of() : List.of(request[1].split(",", -1));
        RowChecksum checksum = new RowChecksum(order);
        // Answering with the digest keeps the compiler from dropping the reads.
        LongAdder digest = new LongAdder();
        long start = System.nanoTime();
        long rows = request[0].equals("check") ? check(request[2], checksum) : fetch(request[2], digest);
        return (System.nanoTime() - start) / 1e9 + " " + rows + " " + checksum.value() + " " + digest;
    }

    /** Has a client's process {@link #fetch}. */
    static Delivery fetchIn(Resident client, String query) throws IOException {
        return ask(client, "fetch\t\t" + query);
    }

    /** Has a client's process {@link #check}. */
    static Delivery checkIn(Resident client, String query, List<String> order) throws IOException {
        return ask(client, "check\t" + String.join(",", order) + "\t" + query);
    }

    private static Delivery ask(Resident client, String request) throws IOException {
        client.send(request);
        String answer = client.receive(ANSWER);
        String[] words = answer.split(" ", -1);
        if (words[0].equals("failed")) {
            throw new Timing.ProcessFailedException(answer);
        }
        return new Delivery(Double.parseDouble(words[0]), Long.parseLong(words[1]), Long.parseLong(words[2]));
    }
}
