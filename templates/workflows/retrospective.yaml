name: retrospective
description: Look back on a period, draw the lessons, and agree on actions.
journal: true
steps:
  - id: gather
    label: Gather Data
    role: Scrum Master
    gate_id: data-gate
    prompt: |
      Name the period with `git tenon set period <text>`. Put the figures of `git tenon report`, and what
      went well and badly, in the Journal's workflow.md. Then advance.
    transitions:
      - event: gather-complete
        to: discuss
        guards:
          - type: field-nonempty
            field: period

  - id: discuss
    label: Insights
    role: Team
    gate_id: insights-gate
    prompt: |
      Find the causes behind what was gathered, and record each lesson with
      `git tenon journal learning <text>`. Then advance.
    transitions:
      - event: discuss-complete
        to: actions

  - id: actions
    label: Action Items
    role: Scrum Master
    gate_id: actions-gate
    prompt: |
      Write a few actions, each with an owner and a date, in docs/retrospectives/<change>.md.
      Commit it, then advance.
    transitions:
      - event: actions-complete
        to: agree
        guards:
          - type: required-output
            path: docs/retrospectives/{change}.md

  - id: agree
    label: Agreement
    role: Team
    gate: review
    gate_id: agreement-gate
    max_rounds: 3
    prompt: |
      A person confirms the actions with `git tenon review acknowledge`, and `git tenon task finish` adds the
      lessons to context/. To rework them, take the event agree-changes.
    transitions:
      - event: agree-changes
        to: actions
