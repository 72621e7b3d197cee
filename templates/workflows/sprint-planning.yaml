name: sprint-planning
description: Set a sprint's goal and capacity, choose its stories, and commit to them.
journal: true
steps:
  - id: goal
    label: Sprint Goal
    role: Product Owner
    gate_id: goal-gate
    prompt: |
      Say in one sentence what the sprint is for: `git tenon set goal <text>`.
      Add the candidates with `git tenon journal story <key>`, then advance.
    transitions:
      - event: goal-complete
        to: capacity
        guards:
          - type: field-nonempty
            field: goal

  - id: capacity
    label: Capacity
    role: Scrum Master
    gate_id: capacity-gate
    prompt: |
      Work out the team's capacity in the Journal's workflow.md, and give the total with
      `git tenon set capacity <text>`. Then advance.
    transitions:
      - event: capacity-complete
        to: select
        guards:
          - type: field-nonempty
            field: capacity

  - id: select
    label: Story Selection
    role: Senior Developer
    gate_id: selection-gate
    prompt: |
      Choose the stories that fit, each with an estimate and an owner. Write them in
      docs/sprints/<change>.md, commit it, then advance.
    transitions:
      - event: select-complete
        to: commit
        guards:
          - type: required-output
            path: docs/sprints/{change}.md

  - id: commit
    label: Commitment
    role: Scrum Master
    gate: review
    gate_id: commitment-gate
    max_rounds: 3
    prompt: |
      A person commits the team with `git tenon review acknowledge`, and `git tenon task finish`
      ends the Change. To choose again, take the event commit-changes.
    transitions:
      - event: commit-changes
        to: select
