name: design-system
description: Agree on a visual direction, write it down as DESIGN.md, and review the result.
steps:
  - id: direction
    label: Direction
    gate: review
    prompt: |
      Agree with the user on how the product should look and feel, and on its core tokens.
      Write that to design/direction.md and commit it.
    skills:
      - id: tenon-design-system
    transitions:
      - event: direction-complete
        to: generate
        guards:
          - type: required-output
            path: design/direction.md

  - id: generate
    label: Generate
    prompt: |
      Turn the direction into DESIGN.md, and into design/preview.html, which shows each token and
      component in light and dark. Commit them, then run `git tenon advance`.
    skills:
      - id: tenon-design-system
    transitions:
      - event: generate-complete
        to: review
        guards:
          - type: required-output
            path: DESIGN.md

  - id: review
    label: Review
    gate: review
    prompt: |
      A person looks at the preview and approves with `git tenon review acknowledge`.
      Then `git tenon task finish` ends the Change. To revise it, take the event review-changes.
    transitions:
      - event: review-changes
        to: generate
