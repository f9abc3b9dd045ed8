package io.millrace.cli.command;

import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_OPTION_LIST;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_OPTION_LIST_HEADING;

import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.IHelpSectionRenderer;
import picocli.CommandLine.Model.OptionSpec;

/** Puts first in the help what is particular to a command, and the shared options after it, by subject. */
final class HelpLayout {
    private enum Subject {
        OWN("Options"),
        READING("Reading"),
        WRITING("Writing"),
        RUNNING("Running"),
        GLOBAL("Before or after any command");

        final String heading;

        Subject(String heading) {
            this.heading = heading;
        }
    }

    private static final Set<String> CLAUSES = Set.of("--where", "--select");

    private HelpLayout() {}

    /** Call this after parsing, which would otherwise stop taking {@code --option=value}. */
    static void applyTo(CommandLine parser) {
        parser.setSeparator(" ");

        List<String> commands = List.of(SECTION_KEY_COMMAND_LIST_HEADING, SECTION_KEY_COMMAND_LIST);
        List<String> keys = new ArrayList<>(parser.getHelpSectionKeys());
        keys.removeAll(commands);
        keys.addAll(keys.indexOf(SECTION_KEY_OPTION_LIST_HEADING), commands);
        keys.remove(SECTION_KEY_OPTION_LIST_HEADING);
        parser.setHelpSectionKeys(keys);

        Map<String, IHelpSectionRenderer> sections = new LinkedHashMap<>(parser.getHelpSectionMap());
        sections.put(SECTION_KEY_OPTION_LIST, HelpLayout::options);
        parser.setHelpSectionMap(sections);
    }

    private static String options(Help help) {
        StringBuilder text = new StringBuilder();
        for (Subject subject : Subject.values()) {
            List<OptionSpec> options = help.commandSpec().options().stream()
                    .filter(option -> subjectOf(option) == subject)
                    .toList();
            if (!options.isEmpty()) {
                text.append('\n').append(subject.heading).append(":\n");
                text.append(help.optionListExcludingGroups(options));
            }
        }
        return text.toString();
    }

    private static Subject subjectOf(OptionSpec option) {
        Class<?> owner = ((Member) option.userObject()).getDeclaringClass();
        if (owner == ReadingOptions.class) {
            return Subject.READING;
        }
        if (owner == OutputOptions.class) {
            return Subject.WRITING;
        }
        if (owner == TemplateCommand.class && !CLAUSES.contains(option.longestName())) {
            return Subject.RUNNING;
        }
        return owner == GlobalOptions.class ? Subject.GLOBAL : Subject.OWN;
    }
}
