"""The cards, the rules, and the game played with real piles."""
