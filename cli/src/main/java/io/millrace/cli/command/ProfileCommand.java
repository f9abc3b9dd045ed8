package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import io.millrace.tuning.Profile;
import io.millrace.tuning.ProfileText;
import io.millrace.tuning.Tuner;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace profile}. Without a command of its own it lists. */
@Command(
        customSynopsis = "millrace profile list | show NAME [--as FORM] | check FILE",
        description = "List, print or check tuning profiles.",
        commandListHeading = "%nCommands:%n",
        subcommands = {ProfileCommand.Listing.class, ProfileCommand.Show.class, ProfileCommand.Check.class},
        footer = {"  millrace profile show shuffle-heavy --as flags", "  millrace profile check nightly.yaml"})
final class ProfileCommand extends Subcommand {
    @Override
    int run(Supplier<Configuration> conf, Console console) throws IOException {
        return new Listing().run(conf, console);
    }

    @Command(name = "list", description = "Print the profiles that come with Millrace.", footerHeading = "")
    static final class Listing extends Subcommand {
        private static final int NAME_WIDTH = 18;

        @Override
        int run(Supplier<Configuration> conf, Console console) throws IOException {
            for (String name : Profile.shipped()) {
                String description = Profile.of(name, new Configuration(false)).description();
                console.print(name + " ".repeat(NAME_WIDTH - name.length()) + description);
            }
            return Cli.DONE;
        }
    }

    @Command(
            name = "show",
            description = "Print a profile's settings, or the Hadoop keys that stand for them.",
            footer = "  millrace profile show auto --as xml > tuning.xml")
    static final class Show extends Subcommand {
        enum Form {
            YAML,
            XML,
            FLAGS
        }

        @Parameters(paramLabel = "NAME", description = "A shipped profile, or a file.")
        private String name = "";

        @Option(names = "--as", paramLabel = "FORM", description = "yaml (the default), xml for Oozie, or flags.")
        private Form form = Form.YAML;

        @Override
        int run(Supplier<Configuration> conf, Console console) throws IOException {
            Configuration site = conf.get();
            Profile profile = Profile.of(name, site);
            if (form == Form.YAML) {
                console.print(ProfileText.yaml(profile));
            } else {
                ProfileText keys = new ProfileText(profile, site);
                console.print(form == Form.XML ? keys.xml() : keys.flags());
                keys.notCarried().forEach(part -> console.say("Static settings cannot carry " + part + "."));
            }
            return Cli.DONE;
        }
    }

    @Command(
            name = "check",
            description = "Find a profile's mistakes, also against this site's containers.",
            footer = "  millrace profile check nightly.yaml")
    static final class Check extends Subcommand {
        @Parameters(paramLabel = "FILE", description = "The profile.")
        private String file = "";

        @Override
        int run(Supplier<Configuration> conf, Console console) throws IOException {
            Configuration site = conf.get();
            Tuner.tune(Profile.of(file, site), site).warnings().forEach(console::warn);
            console.print(file + " is valid.");
            return Cli.DONE;
        }
    }
}
