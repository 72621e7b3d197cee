name: requirements-to-stories
description: Write requirements down, cut them into stories, and have those accepted.
journal: true
steps:
  - id: gather
    label: Requirements
    role: Business Analyst
    gate_id: requirements-gate
    prompt: |
      Write who needs what, and why, in docs/requirements/<change>.md and commit it.
      Keep the open questions in the Journal. Then run `git tenon advance`.
    transitions:
      - event: gather-complete
        to: stories
        guards:
          - type: required-output
            path: docs/requirements/{change}.md

  - id: stories
    label: Story Writing
    role: Product Owner
    gate_id: stories-gate
    prompt: |
      Cut the requirements into stories with acceptance criteria, in docs/requirements/<change>-stories.md.
      Commit it, add each story with `git tenon journal story <key> --title <text>`, then advance.
    transitions:
      - event: stories-complete
        to: estimate
        guards:
          - type: required-output
            path: docs/requirements/{change}-stories.md

  - id: estimate
    label: Technical Review
    role: Senior Developer
    gate_id: feasibility-gate
    prompt: |
      Check that each story can be built and tested alone, and note risks with `git tenon journal comment`.
      Give the total with `git tenon set estimate <text>`, then advance.
    transitions:
      - event: estimate-complete
        to: accept
        guards:
          - type: field-nonempty
            field: estimate

  - id: accept
    label: Acceptance
    role: Product Owner
    gate: review
    gate_id: acceptance-gate
    max_rounds: 3
    prompt: |
      A person accepts the stories with `git tenon review acknowledge`, and `git tenon task finish`
      ends the Change. To rework them, take the event accept-changes.
    transitions:
      - event: accept-changes
        to: stories
