package io.millrace.combiners.proof;

import io.millrace.combiners.proof.Term.Role;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.analysis.Value;

/**
 * What holds of a variable at one instruction, over all the ways to get there.
 *
 * @param roles those of the reducer's parameters that it may be
 * @param known what it must be
 */
record Fact(int size, Set<Role> roles, @Nullable Term known) implements Value {
    static Fact of(Role role) {
        return new Fact(1, Set.of(role), role);
    }

    static Fact known(Term term) {
        return new Fact(term.getSize(), Set.of(), term);
    }

    static Fact unknown(int size) {
        return new Fact(size, Set.of(), null);
    }

    boolean is(Role role) {
        return known == role;
    }

    boolean mayBeKey() {
        return roles.contains(Role.KEY);
    }

    boolean mayBeValues() {
        return roles.contains(Role.ITERABLE) || roles.contains(Role.ITERATOR);
    }

    Fact or(Fact other) {
        if (equals(other)) {
            return this;
        }
        Set<Role> either = new HashSet<>(roles);
        either.addAll(other.roles);
        return new Fact(Math.min(size, other.size), either, null);
    }

    @Override
    public int getSize() {
        return size;
    }
}
