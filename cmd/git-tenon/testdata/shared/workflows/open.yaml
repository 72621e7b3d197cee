# Four steps that ask for nothing.
name: open
steps:
  - {id: one, transitions: [{event: one-done, to: two}]}
  - {id: two, transitions: [{event: two-done, to: three}]}
  - {id: three, transitions: [{event: three-done, to: four}, {event: back, to: one}]}
  - {id: four}
