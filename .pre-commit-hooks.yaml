# Guards judge the whole commit or push, so these take no file names and run
# even when no file matches, as in a commit that only deletes.
- id: tenon-pre-commit
  name: git tenon (commit)
  description: Refuse a commit that breaks the guards of the current step.
  entry: git-tenon hook pre-commit
  language: golang
  stages: [pre-commit, pre-merge-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: tenon-pre-push
  name: git tenon (push)
  description: Refuse a push that breaks the guards of the current step.
  entry: git-tenon hook pre-push
  language: golang
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: tenon-pre-commit-system
  name: git tenon (commit)
  description: As tenon-pre-commit, with the git-tenon that is on PATH.
  entry: git-tenon hook pre-commit
  language: system
  stages: [pre-commit, pre-merge-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: tenon-pre-push-system
  name: git tenon (push)
  description: As tenon-pre-push, with the git-tenon that is on PATH.
  entry: git-tenon hook pre-push
  language: system
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
