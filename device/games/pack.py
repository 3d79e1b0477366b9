"""The names in an ordinary pack of playing cards. A face is `RANK-SUIT`, or the joker."""

SUITS = ("spades", "hearts", "diamonds", "clubs")
RANKS = ("ace", *map(str, range(2, 11)), "jack", "queen", "king")
JOKER = "joker"
