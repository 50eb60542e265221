"""Tables with known properties."""

# Opens with 3 sets, and needs no extra cards after any one of them.
FULL_DEAL = "F9KR-X9D4-MWN2"

NO_SET_AMONG_20 = (27, 54, 9, 18, 66, 48, 69, 51, 64, 46, 40, 76, 43, 79, 65, 47, 41, 77, 44, 80)
