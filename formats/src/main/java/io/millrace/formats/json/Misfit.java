package io.millrace.formats.json;

/** Sound JSON that the schema has no place for. */
final class Misfit extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int MAX_SHOWN_CHARACTERS = 60;

    private final boolean isMisguess;

    /** @param isMisguess whether inferring from every record would mend it */
    Misfit(String reason, boolean isMisguess) {
        super(reason, null, false, false);
        this.isMisguess = isMisguess;
    }

    static Misfit ofValue(Slot slot, String path, String value) {
        String shown = value.length() > MAX_SHOWN_CHARACTERS ? value.substring(0, MAX_SHOWN_CHARACTERS) + "..." : value;
        return new Misfit(
                "key \"" + path + "\" holds " + shown + ", which does not fit "
                        + (slot.isInferred()
                                ? "the inferred type " + slot.type() + ". Give its type with --schema."
                                : "its type " + slot.type() + ". Change the type in --schema, or correct the line."),
                slot.isInferred());
    }

    static Misfit ofLine(String problem) {
        return new Misfit(problem + ". " + Records.REMEDY, false);
    }

    boolean isMisguess() {
        return isMisguess;
    }
}
