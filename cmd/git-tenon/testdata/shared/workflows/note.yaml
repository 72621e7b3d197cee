# A reviewed note, then the work, then a second review.
name: note
steps:
  - id: draft
    gate: review
    guards:
      - {type: required-output, path: "docs/{change}.md"}
    transitions:
      - {event: drafted, to: build}
  - id: build
    transitions:
      - {event: built, to: prove}
  - id: prove
    gate: review
