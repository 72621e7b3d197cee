name: development
description: Build stories test first, with a review that can send them back, and QA.
journal: true
steps:
  - id: plan
    label: Planning
    role: Orchestrator
    gate_id: scope-gate
    prompt: |
      Write the scope in the Journal's workflow.md, and add each story that is missing with
      `git tenon journal story <key> --title <text>`. Then run `git tenon advance`.
    transitions:
      - event: plan-complete
        to: tests

  - id: tests
    label: Tests First (TDD Red)
    role: Senior Developer
    gate_id: tests-ready-gate
    prompt: |
      Write the tests that the stories must pass, see them fail, and commit them. List them, with your
      guidance, in each story's file. Name one test file with `git tenon set tests <path>`, then advance.
    transitions:
      - event: tests-complete
        to: implement
        guards:
          - type: required-output
            path: "**"
          - type: file-exists
            field: tests

  - id: implement
    label: Implementation (TDD Green)
    role: Junior Developer
    gate_id: implementation-gate
    prompt: |
      Make the tests pass without weakening them, and commit. Note each story's progress with
      `git tenon journal story <key> --did <text>`. Then run `git tenon advance`, which freezes the code.
    transitions:
      - event: implement-complete
        to: review
        guards:
          - type: required-output
            path: "**"
          - type: file-exists
            field: tests
        actions:
          - type: freeze-build-sha

  - id: review
    label: Code Review
    role: Senior Developer
    gate: review
    gate_id: code-review-gate
    max_rounds: 3
    prompt: |
      Read `git tenon review show`, and note findings with `git tenon journal story <key> --feedback <text>`.
      A person approves with `git tenon review acknowledge`. For another iteration, take the event review-changes.
    transitions:
      - event: review-complete
        to: qa
        guards:
          - type: build-head-unchanged
      - event: review-changes
        to: implement
        actions:
          - type: mark-verification-failed

  - id: qa
    label: QA
    role: QA Engineer
    gate: review
    gate_id: qa-gate
    max_rounds: 3
    prompt: |
      Try each story against its criteria, and note it with `git tenon journal story <key> --tests <text> --status Done`.
      A person approves, and `git tenon task finish` archives the Journal. If a story fails, take the event qa-fail.
    guards:
      - type: build-head-unchanged
        enforce: exit
    transitions:
      - event: qa-fail
        to: implement
        actions:
          - type: mark-verification-failed
