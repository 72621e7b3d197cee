name: bug-hotfix
description: Find a bug's cause, fix, deploy and verify it. P1 and P2 get a Journal and need the investigation.
journal: true
steps:
  # The Journal takes the bug's timeline from these gate ids.
  - id: triage
    label: Triage
    role: Incident Lead
    gate_id: triage-gate
    prompt: |
      Confirm the bug and who it affects. For a P1, record what stakeholders are told with
      `git tenon journal update <text> --type kickoff`. Then run `git tenon advance`.
    transitions:
      - event: triage-complete
        to: investigate

  - id: investigate
    label: Investigation
    role: Senior Developer
    gate_id: root-cause-gate
    prompt: |
      Reproduce the bug and find its cause. For a P1 or P2, write that under Root Cause in the
      Journal's investigation.md. Then run `git tenon advance`.
    transitions:
      - event: investigate-complete
        to: fix

  - id: fix
    label: Fix
    role: Senior Developer
    gate_id: fix-gate
    prompt: |
      Commit the smallest fix, with a test that fails without it. Record any shortcut with
      `git tenon journal decision <text>`. Then run `git tenon advance`, which freezes the code.
    transitions:
      - event: fix-complete
        to: deploy
        guards:
          - type: required-output
            path: "**"
        actions:
          - type: freeze-build-sha

  - id: deploy
    label: Review and Deploy
    role: Release Engineer
    gate: review
    gate_id: deploy-gate
    max_rounds: 3
    prompt: |
      A person reads `git tenon review show` and approves with `git tenon review acknowledge`. Deploy the
      fix, then run `git tenon advance`. If the fix needs more work, take the event review-changes.
    transitions:
      - event: deploy-complete
        to: verify
        guards:
          - type: build-head-unchanged
      - event: review-changes
        to: fix
        actions:
          - type: mark-verification-failed

  - id: verify
    label: Verification
    role: QA Engineer
    gate: review
    gate_id: verification-gate
    max_rounds: 3
    prompt: |
      Check that the bug is gone where it was reported, and record what was learned. A person approves, and
      `git tenon task finish` ends the Change. If the bug is still there, take the event verify-fail.
    guards:
      - type: build-head-unchanged
        enforce: exit
    transitions:
      - event: verify-fail
        to: investigate
        actions:
          - type: mark-verification-failed
