# Run by scripts/release, which sets VERSION and fills .release/.
version: 2
project_name: git-tenon

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - main: ./cmd/git-tenon
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=false]
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]
    mod_timestamp: "{{ .Env.SOURCE_DATE_EPOCH }}"

archives:
  - wrap_in_directory: true
    format_overrides:
      - {goos: windows, formats: [zip]}
    builds_info: {owner: root, group: root, mode: 0755, mtime: "{{ .Env.COMMIT_DATE }}"}
    files:
      - {src: LICENSE, info: &file {owner: root, group: root, mode: 0644, mtime: "{{ .Env.COMMIT_DATE }}"}}
      - {src: README.md, info: *file}
      - {src: CHANGELOG.md, info: *file}
      - {src: docs, dst: docs, info: *file}
      - {src: .release/man/*, dst: man, info: *file}
      - {src: .release/completions/*, dst: completions, info: *file}

nfpms:
  - formats: [deb]
    maintainer: The git tenon authors
    description: |-
      Workflows and guards for teams of people and coding agents, kept in git
      A Change walks the steps of a Workflow. Hooks block a commit or a push
      while the step's guards fail, and CI verifies the same.
    license: MIT
    section: vcs
    dependencies: ["git (>= 1:2.38)"]
    mtime: "{{ .Env.COMMIT_DATE }}"
    contents:
      - {src: .release/git-tenon.1.gz, dst: /usr/share/man/man1/git-tenon.1.gz, file_info: &mode {mode: 0644}}
      - {src: .release/completions/git-tenon, dst: /usr/share/bash-completion/completions/git-tenon, file_info: *mode}
      - {src: .release/completions/_git-tenon, dst: /usr/share/zsh/vendor-completions/_git-tenon, file_info: *mode}
      - {src: .release/completions/git-tenon.fish, dst: /usr/share/fish/vendor_conf.d/git-tenon.fish, file_info: *mode}
      - {src: LICENSE, dst: /usr/share/doc/git-tenon/copyright, file_info: *mode}

checksum:
  name_template: checksums.txt

changelog:
  disable: true
