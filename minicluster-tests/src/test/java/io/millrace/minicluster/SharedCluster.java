package io.millrace.minicluster;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** Gives tests a {@link MiniCluster} parameter. The cluster starts when first asked for, and stops after the suite. */
final class SharedCluster extends TypeBasedParameterResolver<MiniCluster> {
    @Override
    public MiniCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(MiniCluster.class, key -> start(), MiniCluster.class);
    }

    private static MiniCluster start() {
        try {
            return new MiniCluster(Built.CHECKOUT.resolve("minicluster-tests/target/cluster"));
        } catch (Exception e) {
            throw new IllegalStateException("The minicluster did not start", e);
        }
    }
}
