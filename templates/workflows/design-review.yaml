name: design-review
description: Propose a design, have it reviewed, and record the outcome.
journal: true
steps:
  - id: propose
    label: Proposal
    role: Architect
    gate_id: proposal-gate
    prompt: |
      Write the problem, the options and your choice in docs/design/<change>.md and commit it.
      Then run `git tenon advance`.
    transitions:
      - event: propose-complete
        to: review
        guards:
          - type: required-output
            path: docs/design/{change}.md

  - id: review
    label: Review
    role: Senior Developer
    gate: review
    gate_id: design-review-gate
    max_rounds: 3
    prompt: |
      Read the proposal, and note each finding with `git tenon journal comment <text>`. A person approves with
      `git tenon review acknowledge`. To have it revised, take the event review-changes.
    transitions:
      - event: review-complete
        to: decide
      - event: review-changes
        to: propose

  - id: decide
    label: Decision
    role: Architect
    gate_id: decision-gate
    prompt: |
      Record what was decided with `git tenon journal decision <text> --rationale <text>`, and run
      `git tenon set outcome accepted`, or rejected, or deferred. Then `git tenon task finish`.
    guards:
      - type: field-in
        field: outcome
        values: [accepted, rejected, deferred]
        enforce: exit
