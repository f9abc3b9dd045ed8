package io.millrace.jobs;

import io.millrace.formats.output.Attendant;
import io.millrace.formats.output.OutputProtocol;
import io.millrace.formats.output.OutputTarget;
import io.millrace.formats.output.Publisher;
import io.millrace.formats.output.UnrivalledPublisher;
import io.millrace.jobs.lower.Lowering;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.Output;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** How a planned result gets to its output. */
interface Writing {
    Publisher begin(PlanNode plan, Inputs inputs, Attendant run) throws IOException;

    /** Makes the same refusals and lowers the same stages, without changing anything. */
    void explain(PlanNode plan, Inputs inputs, Lowering lowering) throws IOException;

    /** The result's rows, by the target's own protocol. */
    record OfResult(Configuration conf, OutputTarget target) implements Writing {
        @Override
        public Publisher begin(PlanNode plan, Inputs inputs, Attendant run) throws IOException {
            // Refuses what no file can hold before any folder is made.
            Output.Files.of(plan.schema(), target);
            return OutputProtocol.of(conf, target).begin(inputs.paths(), plan.schema(), run);
        }

        @Override
        public void explain(PlanNode plan, Inputs inputs, Lowering lowering) throws IOException {
            OutputTarget laidOut = OutputProtocol.of(conf, target).check(inputs.paths(), plan.schema());
            lowering.toFiles(plan, Output.Files.of(plan.schema(), laidOut), target.path());
        }
    }

    /** The same rows and refusals, by an {@link UnrivalledPublisher}. */
    record Unrivalled(Configuration conf, OutputTarget target) implements Writing {
        @Override
        public Publisher begin(PlanNode plan, Inputs inputs, Attendant run) throws IOException {
            return new UnrivalledPublisher(conf, OutputProtocol.of(conf, target).check(inputs.paths(), plan.schema()));
        }

        @Override
        public void explain(PlanNode plan, Inputs inputs, Lowering lowering) throws IOException {
            new OfResult(conf, target).explain(plan, inputs, lowering);
        }
    }
}
