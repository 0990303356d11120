"""The compiled code. docs/architecture.md says how its files fit together."""
