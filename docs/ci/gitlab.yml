# Include this in .gitlab-ci.yml, and turn on "Pipelines must succeed".
# A merge request can edit its own pipeline, so keep this file where authors
# cannot change it, or protect it with code owners.
#
# Pushing an approval starts no pipeline. After one, retry the job.
tenon-verify:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    GIT_STRATEGY: clone
  script:
    # Set the CI/CD variable TENON_INSTALL to the command that puts your build of
    # git-tenon on PATH. The image needs git 2.38 or later, and ssh-keygen for SSH signatures.
    - eval "${TENON_INSTALL:?set the variable TENON_INSTALL}"
    # In a fork's pipeline, origin is the fork: the base and its state come from the target.
    - |
      target=origin
      if [ "$CI_PROJECT_ID" != "$CI_MERGE_REQUEST_PROJECT_ID" ]; then target="$CI_MERGE_REQUEST_PROJECT_URL.git"; fi
      git fetch "$target" "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/base" \
        'refs/tenon/*:refs/tenon/*' 'refs/notes/*:refs/notes/*'
    - |
      set -- --base refs/base
      if [ "$CI_MERGE_REQUEST_SOURCE_PROJECT_ID" != "$CI_MERGE_REQUEST_PROJECT_ID" ]; then
        set -- "$@" --remote "$CI_MERGE_REQUEST_SOURCE_PROJECT_URL.git"
      fi
      # TENON_BOT names the account, if any, whose merge requests need no Change.
      if [ -n "${TENON_BOT:-}" ] && [ "$GITLAB_USER_LOGIN" = "$TENON_BOT" ]; then
        set -- "$@" --exempt "update by $TENON_BOT"
      fi
      git tenon verify "$@"
