# After every commit, all refs and objects are packed.
printf '#!/bin/sh\ngit pack-refs --all && git maintenance run --quiet --task=gc --task=commit-graph\n' >.git/hooks/post-commit
chmod +x .git/hooks/post-commit
