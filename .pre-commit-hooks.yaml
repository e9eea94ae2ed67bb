- id: viua-check
  name: viua check
  description: Checks Viua VM assembly, with a viua that pre-commit builds.
  entry: viua check --force-exclude
  language: rust
  files: \.(asm|viua)$
  require_serial: true

- id: viua-check-system
  name: viua check
  description: Checks Viua VM assembly, with the viua on the PATH.
  entry: viua check --force-exclude
  language: system
  files: \.(asm|viua)$
  require_serial: true

- id: viua-fmt
  name: viua fmt
  description: Formats Viua VM assembly, with a viua that pre-commit builds.
  entry: viua fmt --force-exclude
  language: rust
  files: \.(asm|viua)$
  require_serial: true

- id: viua-fmt-system
  name: viua fmt
  description: Formats Viua VM assembly, with the viua on the PATH.
  entry: viua fmt --force-exclude
  language: system
  files: \.(asm|viua)$
  require_serial: true
