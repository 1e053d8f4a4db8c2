- id: memsleep-check
  name: memsleep check
  description: Finds lines of AGENTS.md, CLAUDE.md and committed memory that git shows to be out of date.
  entry: memsleep check
  language: system
  pass_filenames: false
  always_run: true
