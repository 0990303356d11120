"""The cards, the rules, and how both are written down."""
