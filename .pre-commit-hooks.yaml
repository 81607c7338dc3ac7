- id: lintfront
  name: lintfront
  description: Find broken logging calls everywhere, and run ruff on the migrated files.
  entry: lintfront check
  language: python
  types_or: [python, pyi, jupyter]
  require_serial: true

- id: lintfront-logging
  name: lintfront logging
  description: Only Lintfront's own rules, for projects that have a ruff hook already.
  entry: lintfront check --no-ruff
  language: python
  types_or: [python, pyi, jupyter]
  require_serial: true

- id: lintfront-gate
  name: lintfront gate
  description: Fail on whatever a change adds to the backlog, through its configs too.
  entry: lintfront check
  args: [--baseline=HEAD]
  language: python
  pass_filenames: false
  always_run: true
