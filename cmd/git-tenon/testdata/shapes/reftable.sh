[ "$(git rev-parse --show-ref-format)" = reftable ]
