"""The public functions and types. Programs import them from `fastsolitario` itself."""
