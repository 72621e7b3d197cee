[ "$(git rev-parse --show-object-format)" = sha256 ]
