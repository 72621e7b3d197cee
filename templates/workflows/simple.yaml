name: simple
description: Make a change, then have a person approve it.
steps:
  - id: change
    label: Change
    prompt: Make the change and commit it. When it is ready for review, run `git tenon advance`.
    transitions:
      - event: change-complete
        to: verify

  - id: verify
    label: Verify
    gate: review
    prompt: |
      A person reads `git tenon review show` and approves with `git tenon review acknowledge`.
      Then `git tenon task finish` ends the Change. If it needs more work, take the event verify-fail.
    transitions:
      - event: verify-fail
        to: change
        actions:
          - type: mark-verification-failed
