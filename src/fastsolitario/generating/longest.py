"""For the usual rules, a win of each size that takes the most passes. A test proves each again."""

LONGEST_WINS = {
    1: "11O 1O 2O 3O 4O 5O 6O 7O 10O 12O",
    2: "11C 12O 1C 2C 3C 1O 2O 3O 4O 5O 6O 7O 10O 11O 4C 5C 6C 7C 10C 12C",
    3: "11C 12E 1C 2C 3C 12O 1E 2E 3E 1O 2O 3O 4O 5O 6O 7O 10O 11O 4E 5E 6E 7E 10E 11E "
    "4C 5C 6C 7C 10C 12C",
    4: "11C 12E 1C 2C 3C 12B 1E 2E 3E 12O 1B 2B 3B 1O 2O 3O 4O 5O 6O 7O 10O 11O "
    "4B 5B 6B 7B 10B 11B 4E 5E 6E 7E 10E 11E 4C 5C 6C 7C 10C 12C",
}
