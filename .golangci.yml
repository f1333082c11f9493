version: "2"

run:
  timeout: 10m

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  exclusions:
    presets:
      - std-error-handling # Close, Remove and printing
  settings:
    misspell:
      ignore-rules: [cuont]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
