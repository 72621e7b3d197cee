name: every-key
description: Uses each key once, to pin the encoding of a Plan.
openspec: true
journal: true
tracks:
  main:
    label: Main <&>
    route: {keywords: [main]}
    automation: {eligible: true, enqueue_after_spec: true}
    steps:
      - id: make
        role: developer
        gate_id: G1
        prompt: |
          Two lines,
          one café.
        inputs: []
        skills: [{id: a}, {id: "kit:b", depends_on: []}, {id: c}]
        agents:
          executors: [{agent: x}, {agent: y, depends_on: [x]}]
          reviewers:
            - {agent: r}
            - {agent: s, depends_on: [r], required: false, block_at: low, reads_tests: [speed], host: codex}
        test: changed
        tests:
          - id: speed
            direction: benchmark
            label: Speed
            command: make bench
            cwd: app
            timeout_s: 5
            required: false
            metrics_path: out.json
            pass: {exit_code: 3, metrics: [{name: ms, min: 0, max: 1.5}]}
          - {id: size, direction: code-size, command: never run}
        guards:
          - {type: required-output, path: "docs/{change}.md", when: {track_in: [main]}}
          - {type: not-afk-queued, when: {track_not_in: [main]}}
          - {type: field-nonempty, field: pr_url}
          - {type: field-equals, field: version, value: 1.10, enforce: push}
          - {type: field-equals, field: hold, value: ""}
          - {type: field-in, field: größe, values: [s, m]}
          - {type: tasks-at-least, n: 2}
          - {type: command, run: make lint, paths: ["**/*.go"]}
          - {type: chain, ref: ci}
        transitions:
          - {event: made, to: check, actions: [{type: freeze-build-sha}], guards: [{type: file-exists, path: README.md}]}
      - id: check
        label: Check
        gate: review
        test: none
        guards: [{type: build-head-unchanged}]
        transitions: [{event: again, to: make}]
